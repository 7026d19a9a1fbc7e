#!/usr/bin/env bats
# Each platform's download is told as a whole, however it was packed, and tied to the roster.

load helpers
load gradebook
load downloads

# as_windows ZIP: puts backslashes in its paths, as PowerShell does.
as_windows() {
    local name
    while IFS= read -r name; do
        printf '@ %s\n@=%s\n@ (comment above this line)\n' "$name" "${name//\//\\\\}"
    done < <(zipnote "$1" | sed -n 's|^@ \([^(].*/.*\)|\1|p') | zipnote -w "$1"
}

@test "every kind of download gives the same attempts zipped, unzipped, zipped again or mixed" {
    local kind way
    for kind in canvas moodle blackboard classroom gradescope plain; do
        mkdir "$kind" && cd "$kind"
        mkdir mixed mac nested
        "$kind" download
        zipped CS-HW3-4757.zip download
        cp -r download mac/Fall\ 2026
        put mac/__MACOSX/Fall\ 2026/._x mac/Fall\ 2026/.DS_Store mac/grades.csv
        zipped mac.zip mac
        zip -qrD windows.zip download && as_windows windows.zip
        cp CS-HW3-4757.zip nested/submissions.zip
        tar -czf mixed/again.tar.gz nested
        cp -r download mixed/unzipped
        cp CS-HW3-4757.zip mixed/1772409480_submissions.zip
        cp roster.csv mixed
        for way in download CS-HW3-4757.zip mac.zip windows.zip nested mixed; do
            echo "$kind, $way"
            [[ $way == nested || $way == mixed ]] || start_over
            take_in "$way" --roster roster.csv
            attempts 16337001=1 16337002=1
            gives "SELECT student_id, status FROM grades WHERE submission_id IS NULL" '16337003|missing'
        done
        cd ..
    done
}

@test "a Blackboard title that looks like Canvas's numbers does not make one student of the class" {
    put drop/ECE_408_2026_{jdoe,rroe}_attempt_2026-03-01-23-58-10_kernels.cu
    take_in drop
    attempts jdoe=1 rroe=1

    start_over
    canvas mixed && blackboard mixed && rm mixed/*16337002* && put mixed/{a_1_11,b_2_12}_k.cu
    take_in mixed
    attempts 1=1 16337001=1 2=1 3003=1 3004=1
}

@test "Canvas's names may be student numbers, which keep their late marks and their files together" {
    put drop/16337001_3003_90{1_kernels.cu,2_tile.cuh} drop/16337002_LATE_3004_903_kernels.cu
    take_in drop
    attempts 16337001=1 16337002=1
    gives "SELECT student_id, file_name, on_time FROM attempts ORDER BY 1" \
        '16337001|kernels.cu, tile.cuh|1' '16337002|kernels.cu|0'

    start_over
    put dated/1633700{1,2}_2026_03_kernels.cu
    take_in dated
    gives "SELECT DISTINCT platform FROM submissions" ''
}

@test "the roster's ids win over guesses, also when it comes later" {
    plain_roster
    put drop/{2024-16337001-Ann.cu,hw_3_16337003_Cy.cu,16337009-Zed\ with\ 16337002.cu}
    take_in drop
    ta roster roster.csv
    attempts 16337001=1 16337003=1 16337009=1
    take_in drop
    attempts 16337001=1 16337003=1 16337009=1

    start_over
    put dated/{2026-03-01/16337001-Ann.cu,01-Monday/1633700{2-Bo,3-Cy}.cu}
    take_in dated --roster roster.csv
    attempts 16337001=1 16337002=1 16337003=1
}

@test "a group's name may end in a number at Canvas, and stand for the user at Blackboard" {
    canvas_roster
    put drop/team_2_3003_901_kernels.cu
    take_in drop
    take_in drop --roster roster.csv
    gives "SELECT student_id, file_name FROM attempts" '16337001|kernels.cu'

    start_over
    printf '%s\n' id,name,team '1,Ann,Red Team' '2,Bo,Red Team' 3,Cy, >roster.csv
    put 'blackboard/HW_3_Red Team_attempt_2026-03-01-23-58-10_kernels.cu'
    take_in blackboard --roster roster.csv
    attempts 1=1 2=1
    held
}

@test "an upload that was stored under another reading of its name is not doubled" {
    put drop/16337002_LATE_3004_903_kernels.cu
    ask "INSERT INTO submissions (sha256, file_name, origin, sender, arrival)
         VALUES ('$(sha256sum drop/* | cut -c-64)', '$(ls drop)', 'old.zip/$(ls drop)', '16337002', 1)"
    judge 16337002 1
    take_in drop
    take_in drop
    gives "SELECT student_id, total, on_time FROM grades JOIN attempts USING (student_id)" '16337002|110.0|0'
}

@test "Classroom's folders are their users' without a roster, and then the roster's students' or teams'" {
    classroom drop/hw-3-submissions
    take_in drop
    attempts annlee=1 bo-wu=1
    ta roster roster.csv
    attempts 16337001=1 16337002=1
    canvas_roster
    ta roster roster.csv
    attempts 16337001=1 16337002=1

    start_over
    put teams/hw3-red-team/kernels.cu teams/hw3-red-team/cy_3005_77_kernels.cu
    printf '%s\n' identifier,github_username,github_id,name,group_name 1,ann,11,,Red\ Team \
        2,bo,12,,Red\ Team 3,cy,13,, >roster.csv
    take_in teams --roster roster.csv
    attempts 1=1 2=1
}

@test "Gradescope's metadata give owners, groups and times, and without them nothing is guessed" {
    gradescope drop/assignment_9_export
    take_in drop --roster roster.csv
    gives "SELECT student_id, datetime(submitted_at, 'unixepoch'), time_source FROM attempts ORDER BY 1" \
        '16337001|2026-03-02 04:58:07|platform' '16337002|2026-03-02 04:00:00|platform'

    submitted 51 '2026-03-02 04:58:07 Z' 'Ann Lee,16337001,' 'Cy Roe,999,cy@example.edu' \
        >drop/assignment_9_export/submission_metadata.yml
    cannot_take_in "submission_52/': no submission_metadata.yml beside it says whose" drop
    attempts 16337001=1 16337002=1 16337003=1
    gives "SELECT DISTINCT team FROM grades WHERE team <> ''" 16337001+16337003

    echo 'submission_51: [unclosed' >drop/assignment_9_export/submission_metadata.yml
    cannot_take_in 'and more' drop
    contains "$(ask 'SELECT * FROM intake_notes')" 'is no sound YAML'
}

@test "Canvas's anonymous uploads are graded, hold the class back, and find their students later" {
    canvas named
    cp named/*901* drop/anon_Xk3pQ_901_kernels.cu
    cp named/*902* drop/anon_Xk3pQ_902_tile.cuh
    cp named/*903* drop/LATE_anon_7bR2m_903_kernels.cu
    take_in drop --roster roster.csv
    gives "SELECT student_id, on_time FROM attempts ORDER BY 1" 'anon_7bR2m|0' 'anon_Xk3pQ|1'
    held 16337001 16337002 16337003
    judge anon_Xk3pQ 1
    take_in named
    take_in drop
    attempts 16337001=1 16337002=1
    totals 16337001=110 16337002= 16337003=0

    start_over
    put older/{3003_901_kernels.cu,3003_902_tile.cuh,LATE_3004_903_kernels.cu}
    take_in older --roster roster.csv
    attempts 16337001=1 16337002=1
    held
}

@test "Moodle in Chinese: hidden participants and the default group, also in a zip from Windows" {
    sed -i '1a encoding = GB18030' "$CASES/assignment.ini"
    put "drop/$(iconv -t GBK <<<默认分组)_assignsubmission_file/kernels.cu" \
        drop/红队_71_assignsubmission_file/kernels.cu drop/参与者_74_assignsubmission_file/kernels.cu
    printf '%s\n' 'Identifier,Full name,ID number,Group,Grade' 参与者71,甲,1,默认分组, 参与者72,乙,2,红队, \
        参与者73,丙,3,红队, 参与者74,丁,4,蓝队, >roster.csv
    zipped class.zip drop
    take_in class.zip --roster roster.csv
    gives "SELECT student_id, substr(origin, 11, 2) FROM attempts ORDER BY 1" '1|默认' '2|红队' '3|红队' '4|参与'
}

@test "a report beside the work counts, whenever it comes, and costs no run, rank or day" {
    policy '[deductions]' 'report = 5'
    local folder='drop/Ann Lee_71_assignsubmission_file'
    put "$folder/kernels.cu" drop/wubo_3004_903_hw.tar.gz drop/1003-Cy.zip
    take_in drop
    for sender in 71 3004 1003; do
        judge "$sender" 1
        evidence '' report deduction
    done
    ta score
    totals 1003=105 3004=105 71=105

    pdf "$folder/Report.PDF"
    pdf drop/wubo_LATE_3004_950_report.pdf
    put drop/1003-Cy-report.pdf
    run take_in drop
    contains "$output" "1003-Cy-report.pdf: it is no code, and the student has handed in something else; nor is it a whole PDF"
    contains "$output" "950_report.pdf: it is marked late"
    totals 1003=105 3004=110 71=110
    gives "SELECT count(*), min(on_time) FROM attempts" '3|1'
    pdf "$folder/Report.PDF" revised
    take_in drop
    ta move 3004 --to 16337002 --reason 'the same student'
    totals 1003=105 16337002=110 71=110
}

@test "a zipped report, a header or slides do not displace the program" {
    put code/kernels.cu
    pdf documents/report.pdf
    zipped drop/leeann_3003_901_code.zip code
    zipped drop/leeann_3003_902_report.zip documents
    put drop/1002-Bo.cu
    take_in drop
    put drop/1002-{tile.cuh,Bo.pptx}
    zipped later.zip documents && mkdir late && mv later.zip late/1002-Bo.zip
    take_in drop
    take_in late
    gives "SELECT file_name FROM attempts ORDER BY student_id" 1002-Bo.cu code.zip
    gives "SELECT sender FROM submissions WHERE has_report ORDER BY 1" 1002 3003
}

@test "in Moodle the time of a report that was added later dates no attempt" {
    local folder='drop/Ann Lee_71_assignsubmission_file'
    download_on() {
        printf '%s\n' 'Identifier,Full name,Grade,Last modified (submission)' \
            "Participant 71,Ann Lee,,2026-03-0$1 12:00" >roster.csv
        take_in drop --roster roster.csv
    }
    put "$folder/kernels.cu" && download_on 1
    pdf "$folder/report.pdf" && download_on 2
    gives "SELECT strftime('%d', submitted_at, 'unixepoch') FROM attempts" 01
    download_on 3
    echo more >>"$folder/kernels.cu" && download_on 4
    gives "SELECT strftime('%d', submitted_at, 'unixepoch') FROM attempts ORDER BY number" 01 04
}

@test "loose files that were stored together with their report stay one attempt" {
    put drop/leeann_3003_901_kernels.cu
    pdf drop/leeann_3003_902_report.pdf
    policy '[requirements]' 'files = report.pdf'
    take_in drop
    policy ''
    take_in drop
    gives "SELECT file_name, has_report FROM submissions" 'kernels.cu, report.pdf|1'
}

@test "a damaged or lost copy is made again from the original, in a folder or in a zip" {
    canvas download
    zipped drop/submissions.zip download
    put drop/1003-Cy.cu
    take_in drop
    take_in drop
    cp -r "$RESULTS/uploads" whole
    for copy in "$RESULTS"/uploads/*; do
        printf X | dd of="$copy" conv=notrunc status=none
    done
    refuses 'is damaged or gone' patch 1003 drop/1003-Cy.cu --no-sandbox --reason typo
    take_in drop
    diff -r whole "$RESULTS/uploads"
    rm "$RESULTS"/uploads/*
    take_in drop
    diff -r whole "$RESULTS/uploads"
}
