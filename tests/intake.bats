#!/usr/bin/env bats
# From drop folders, platforms' downloads and rosters to students and attempts.

load helpers
load configure

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir drop
}

# upload FILE [WORD]: a small, good archive, whose content differs with the word.
upload() {
    mkdir -p work/src "$(dirname "$1")"
    echo "// ${2:-$1}" >work/src/kernels.cu
    tar -czf "$1" -C work src
}

# download ZIP FOLDER
download() {
    (cd "$2" && zip -qr - .) >"$1"
}

intake() {
    cugrade intake --results results "$@"
}

rows() {
    sql results "$1" | paste -sd ' '
}

students() {
    rows "SELECT id, name FROM students ORDER BY id"
}

attempts() {
    rows "SELECT student_id, number, file_name FROM attempts ORDER BY 1, 2"
}

# The names in the copy of the submission that the condition picks.
packed() {
    tar -tf "results/uploads/$(sql results "SELECT sha256 FROM wanted_submissions WHERE $1")" | paste -sd ' '
}

@test "archives, folders and bare files are recorded, and what is nobody's is named" {
    upload "drop/16337001-Li Lei.tar.gz"
    upload "drop/0042-韩梅梅.TAR.GZ"
    mkdir -p "drop/jdoe-Jane Doe/src" "drop/jdoe-Jane Doe/.git" drop/examples drop/kth-attention
    touch "drop/jdoe-Jane Doe/"{src/kernels.cu,.git/HEAD} "drop/7-Bo.cu" drop/{README.md,.hidden}
    touch drop/{kernels.cu,notes-2026.txt}
    ln -s nowhere drop/8-Gone.tar.gz
    run intake drop
    same "$status" 2
    contains "$output" "cannot read '8-Gone.tar.gz'"
    same "$(students)" "0042|韩梅梅 16337001|Li Lei 7|Bo 8|Gone jdoe|Jane Doe"
    same "$(packed "student_id = 'jdoe'")" "src/ src/kernels.cu"
    same "$(rows "SELECT subject FROM intake_notes ORDER BY 1")" "8-Gone.tar.gz kernels.cu notes-2026.txt"
    contains "$output" "kernels.cu: its name does not say whose it is"
    cmp "drop/16337001-Li Lei.tar.gz" "results/uploads/$(sha256sum <drop/16337001* | cut -c-64)"
    same "$(find results/uploads -perm /007)" ""
}

@test "a second look changes nothing, even at a copy of the folder, and restores a lost upload" {
    upload drop/1001-Ann.tar.gz
    cp -r work drop/1002-Bo
    intake drop
    before=$(rows "SELECT * FROM students; SELECT * FROM submissions")
    cp -r drop copy
    intake copy
    rm results/uploads/*
    intake drop
    same "$(rows "SELECT * FROM students; SELECT * FROM submissions")" "$before"
    same "$(find results/uploads -type f | wc -l)" 2
    cugrade intake --results other drop
    [[ $(sql other "SELECT pseudonym FROM students") != $(sql results "SELECT pseudonym FROM students") ]]
}

@test "every attempt is kept, and an earlier file counts again only if it is saved anew" {
    latest() { sql results "SELECT sha256 FROM wanted_submissions"; }
    upload first/1001-Ann.tar.gz
    touch -d '2 days ago' first/*
    upload drop/1001-Ann.tar.gz
    touch -d '1 day ago' drop/*
    intake first
    intake drop
    intake first
    same "$(latest)" "$(sha256sum <drop/1001-Ann.tar.gz | cut -c-64)"
    cp first/* drop
    run intake drop
    contains "$output" "1001-Ann.tar.gz is back"
    intake drop
    same "$(latest) $(rows "SELECT count(*) FROM attempts")" "$(sha256sum <first/1001-Ann.tar.gz | cut -c-64) 3"
}

@test "two uploads of one student are reported, and the newer file is the latest" {
    upload drop/1001-Ann.zip
    upload "drop/1001-Ann (1).tar.gz"
    touch -d '1 day ago' drop/1001-Ann.zip
    touch drop/1001-Ann.pdf
    run intake drop
    contains "$output" "; the latest is taken to be 1001-Ann (1).tar.gz"
    contains "$output" "1001-Ann.pdf: it is no code"
    same "$(students)" "1001|Ann"
}

@test "an id is safe as a file name, and a name stays the text that it is" {
    upload "drop/a<b>-=1+1 <script>'.tar.gz"
    upload "drop/$(printf '1002-\xc0\xee\xc0\xd7').tar.gz"
    printf 'id,name\n../../x,Evil\n' >roster.csv
    intake drop --roster roster.csv
    same "$(students)" "1002|1002 _._.._x|Evil a_b_|=1+1 <script>'"
}

canvas_class() {
    upload canvas/doejane_3143_207797_hw3.tar.gz
    upload canvas/lilei_LATE_3144_207801_hw3.tar-1.gz
    upload canvas/lilei_LATE_3144_207802_report.pdf
    echo a >canvas/roerick_3145_207805_kernels-1.cu
    echo b >canvas/roerick_3145_207806_tile-1.cuh
    echo c >canvas/poeed_3146_text.html
    download submissions.zip canvas
    cat >gradebook.csv <<'END'
Student,ID,SIS User ID,SIS Login ID,Section,HW3 (4757)
,,,,,Manual Posting
    Points Possible,,,,,100
"Doe, Jane",3143,0012,jdoe,A,
"Li, Lei",3144,3143,lli,A,
"Roe, Rick",3145,,rroe,A,
"Poe, Ed",3146,0015,epoe,A,
"Student, Test",9999,,abc,A,
END
}

@test "Canvas's download and gradebook give the university's ids, late marks and loose files" {
    canvas_class
    run intake submissions.zip --roster gradebook.csv
    same "$(rows "SELECT id, platform_id FROM students ORDER BY 1")" \
        "0012|3143 0015|3146 3143|3144 3145|3145"
    same "$(attempts)" "0012|1|hw3.tar.gz 3143|1|hw3.tar-1.gz 3145|1|kernels-1.cu, tile-1.cuh"
    same "$(rows "SELECT student_id FROM attempts WHERE NOT on_time")" 3143
    same "$(rows "SELECT count(submitted_at) FROM attempts")" 0
    same "$(packed "student_id = '3145'")" "kernels-1.cu kernels.cu tile-1.cuh tile.cuh"
    contains "$output" "pending   0015 (Poe, Ed)"
    contains "$output" "poeed_3146_text.html: the student typed a text"
    contains "$output" "report.pdf: it is no code"
}

@test "a download is the same as SUBMISSIONS, in the drop folder or unzipped" {
    canvas_class
    intake submissions.zip --roster gradebook.csv
    before=$(attempts)
    cp submissions.zip drop/CS-HW3-4757.zip
    mv canvas drop/hw3-unzipped
    (cd drop && zip -qr zipped-again.zip hw3-unzipped)
    for place in drop drop/hw3-unzipped submissions.zip; do
        run intake "$place"
        contains "$output" "3 attempts from 3 students; 4 on the roster."
    done
    same "$(attempts)" "$before"
}

@test "SUBMISSIONS may be a zipped drop folder, or one student's archive" {
    upload class/hw3/1001-Ann.tar.gz
    cp -r work class/hw3/1002-Bo
    download all.zip class
    intake all.zip
    upload 1003-Cy.tar.gz
    intake 1003-Cy.tar.gz
    same "$(attempts)" "1001|1|1001-Ann.tar.gz 1002|1|1002-Bo/ 1003|1|1003-Cy.tar.gz"
}

@test "a roster that comes later renames students, who keep attempts, marks and pseudonyms" {
    canvas_class
    intake submissions.zip
    cugrade adjust --results results --reason neat --points 2 3143
    pseudonym=$(rows "SELECT pseudonym FROM students WHERE id = '3143'")
    cugrade roster --results results gradebook.csv
    same "$(attempts)" "0012|1|hw3.tar.gz 3143|1|hw3.tar-1.gz 3145|1|kernels-1.cu, tile-1.cuh"
    same "$(rows "SELECT student_id, pseudonym FROM marks JOIN grades USING (student_id)")" \
        "0012|$pseudonym"
}

@test "Canvas's attachment numbers order attempts, and a late report displaces no program" {
    upload new/doejane_LATE_3143_300_hw-1.tar.gz
    upload old/doejane_3143_200_hw.tar.gz
    upload last/doejane_LATE_3143_400_report.pdf
    for folder in new old last; do intake $folder; done
    same "$(attempts)" "3143|1|hw.tar.gz 3143|2|hw-1.tar.gz"
}

@test "a plain roster is matched to a platform by name, unless the name is not unique" {
    upload "drop/doejane_11_100_hw.tar.gz"
    upload "drop/wangwei_12_101_hw.tar.gz"
    upload "drop/wangwei_13_102_hw.tar.gz"
    printf 'id,name\n5001,Jane Doe\n5002,Wei Wang\n' >roster.csv
    run intake drop --roster roster.csv
    same "$(rows "SELECT student_id FROM attempts ORDER BY 1")" "12 13 5001"
    contains "$output" "5001: is taken to be canvas's 11"
    contains "$output" "12 (wangwei) is not on the roster, but has the name of 5002"
}

@test "Moodle's three layouts are read, with times from the worksheet in the course's zone" {
    configure '[deadline]' 'zone = America/New_York'
    upload "moodle/Jane Doe_657792_assignsubmission_file/hw3.tar.gz"
    upload "moodle/李雷_657793_assignsubmission_file_/hw3.tar.gz"
    upload "moodle/Rick Roe_657794_assignsubmission_file_hw3.tar.gz"
    download CS101-HW3-4757.zip moodle
    cat >worksheet.csv <<'END'
Identifier,"Full name","ID number",Grade,"Last modified (submission)","Last modified (grade)"
"Participant 657792","Jane Doe",0012,,"Sunday, 1 March 2026, 11:58 PM",-
"Participant 657793",李雷,,,"Sunday, March 1, 2026, 9:05 AM",-
"Participant 657794","Rick Roe",0014,,-,-
END
    intake CS101-HW3-4757.zip --roster worksheet.csv
    same "$(rows "SELECT student_id, file_name, datetime(submitted_at, 'unixepoch') FROM attempts ORDER BY 1")" \
        "0012|hw3.tar.gz|2026-03-02 04:58:00 0014|hw3.tar.gz| 657793|hw3.tar.gz|2026-03-01 14:05:00"

    upload "drop/Jane Doe_657792_assignsubmission_file/hw3.tar.gz"
    run intake drop
    contains "$output" "0012: the roster's time belongs to an earlier attempt"
    same "$(rows "SELECT number, time_source FROM attempts WHERE student_id = '0012'")" "1|roster 2|"
}

@test "Moodle's worksheets and downloads give each attempt its time in any order" {
    local order step
    upload 'zip1/Jane Doe_7_assignsubmission_file/hw3.tar.gz' first
    upload 'zip2/Jane Doe_7_assignsubmission_file/hw3.tar.gz' second
    for step in 1 2; do
        printf '%s\n' 'Identifier,Full name,Grade,Last modified (submission)' \
            "Participant 7,Jane Doe,,2026-03-0$step 12:00" >"sheet$step"
    done
    for order in 'both1 both2' 'zip1 sheet1 zip2 sheet2' 'zip1 sheet1 sheet2 zip2' 'both2 both1' \
        'both1 sheet2 zip2' 'both1 zip2 sheet2' 'sheet1 zip1 sheet2 zip2' 'both1 both2 both1'; do
        rm -rf results
        intake drop
        for step in $order; do
            case $step in
            zip*) intake "$step" ;;
            sheet*) cugrade roster --results results "$step" ;;
            both*) intake "zip${step#both}" --roster "sheet${step#both}" ;;
            esac
        done
        same "$order: $(rows "SELECT substr(sha256, 1, 8), strftime('%d', a.submitted_at, 'unixepoch')
                              FROM attempts a JOIN submissions ON id = submission_id ORDER BY number")" \
            "$order: $(sha256sum zip1/*/* | cut -c-8)|01 $(sha256sum zip2/*/* | cut -c-8)|02"
    done
}

@test "Blackboard's names give times and its receipts give people, and staff can correct a time" {
    configure '[deadline]' 'zone = America/New_York'
    upload bb/HW_3_j_doe_attempt_2026-03-01-23-58-10_hw3.tar.gz
    upload bb/HW_3_j_doe_attempt_2026-02-27-10-00-00_z.tar.gz
    upload bb/HW_3_16337001_attempt_2026-03-01-12-00-00_hw3.tar.gz
    for time in 03-01-23-58-10 02-27-10-00-00; do
        printf 'Name: Jane Doe (j_doe)\r\nAssignment: HW_3\r\n' >"bb/HW_3_j_doe_attempt_2026-$time.txt"
    done
    download drop/gradebook_CS101_HW3.zip bb
    intake drop
    same "$(students)" "16337001|16337001 j_doe|Jane Doe"
    same "$(attempts)" "16337001|1|hw3.tar.gz j_doe|1|z.tar.gz j_doe|2|hw3.tar.gz"
    contains "$(cugrade received --results results j_doe)" "2026-03-01 23:58:10 EST  platform"

    cugrade received --results results j_doe "2026-03-01 20:00"
    intake drop
    contains "$(cugrade received --results results j_doe)" "2026-03-01 20:00:00 EST  staff"
    run cugrade received --results results --attempt 3 j_doe "2026-03-01 20:00"
    contains "$output" "no such attempt"
}

@test "a student's own zip or file name cannot hand in for a classmate" {
    upload inner/victim_3143_999_hw.tar.gz
    download drop/1001-Eve.zip inner
    cp -r inner drop/1002-Mal
    upload drop/eve_7_8_x_3143_assignsubmission_file_hw.tar.gz
    intake drop
    same "$(students)" "1001|Eve 1002|Mal 7|eve"
}

@test "a damaged file in a download leaves only its student pending, and a download that is none is an error" {
    upload canvas/a_1_10_hw.tar.gz
    echo intact >canvas/b_2_20_kernels.cu
    upload canvas/c_3_30_hw.tar.gz
    (cd canvas && zip -q0 ../class.zip ./*)
    sed -i s/intact/broken/ class.zip
    run intake class.zip
    contains "$output" "b_2_20_kernels.cu: the archive is damaged"
    same "$(rows "SELECT student_id, status, detail LIKE '%damaged%' FROM grades")" \
        "1|pending|0 2|pending|1 3|pending|0"
    echo '<html>Please log in' >login.zip
    run intake login.zip
    same "$status" 2
    contains "$output" "cugrade: cannot read 'login.zip': it is not an archive"
}

@test "a roster shows who is missing, unknown or doubled, and is remembered" {
    upload "drop/42-ann.tar.gz"
    upload "drop/Li Lei-16337001.zip"
    upload "drop/2021-007-Bo.tar.gz"
    upload "drop/9999-Stranger.tar.gz"
    printf 'id,name\n0042,Ann\n16337001,Li Lei\n2021-007,Bo\n5,Eve\n5,Eve Again\n' >roster.csv
    intake drop
    intake drop --roster roster.csv
    run intake drop
    same "$(rows "SELECT student_id, status FROM grades ORDER BY 1")" \
        "0042|pending 16337001|pending 2021-007|pending 5|missing 9999|pending"
    contains "$output" "missing   5 (Eve)"
    contains "$output" "unknown   9999 (Stranger)"
    contains "$output" "5: is on the roster twice; line 6"
}

@test "a patched copy shares the time of its original, also when that is corrected" {
    upload drop/1001-Ann.tar.gz
    intake drop
    cugrade patch --results results --reason typo 1001 work
    cugrade received --results results 1001 "2026-03-01 12:00"
    same "$(rows "SELECT number, original_id, submission_id, file_name, submitted_at FROM attempts")" \
        "1|1|2|work/|1772366400"
}

@test "an upload past the limit is copied only so far, which is enough to have it refused" {
    configure '[limits]' 'archive_mib = 1'
    mkdir drop/1002-Bo
    truncate -s 50G drop/1001-Ann.tar.gz drop/1002-Bo/data.bin
    intake drop
    same "$(stat -c %s results/uploads/* | paste -sd ' ')" "1048577 1048577"
}

@test "a bad roster changes nothing" {
    upload drop/1001-Ann.tar.gz
    printf 'id,name\n1001,Ann\n1002,\xc0\xee\n' >roster.csv
    run intake drop --roster roster.csv
    same "$status" 2
    contains "$output" "not UTF-8"
    same "$(students)" ""
}
