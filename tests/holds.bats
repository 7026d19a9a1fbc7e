#!/usr/bin/env bats
# Nobody is exported as 0 while their work may lie unseen.

load helpers
load gradebook
load downloads

# Ann and Bo are graded, and Cy seems to have handed in nothing.
graded_class() {
    canvas drop
    take_in drop --roster roster.csv
    judge 3003 1
    judge 3004 2
}

cys_cell() {
    run ta export canvas roster.csv --output filled.csv
    same "$(sed -n 's/.*16337003,A,//p' filled.csv)" "$1"
}

@test "a typed text holds its student back until staff say that nothing was handed in" {
    graded_class
    put drop/roecy_3005_text.html
    take_in drop
    cys_cell ''
    same "$status" 1
    contains "$output" 'a text or a link was handed in, and no file'
    contains "$output" 'cugrade missing ID --reason TEXT'
    refuses 'is not pending for want of an upload' missing 16337001 --reason 'no'
    ta missing 16337003 --reason 'the text is an apology'
    take_in drop
    cys_cell 0.00
    ta missing 16337003 --undo --reason 'it has a link after all'
    cys_cell ''
}

@test "an export names whoever may have newer work than was read, and gives none of them 0" {
    graded_class
    judge 3004 2 '*=wrong_answer'
    put drop/{leeann_3003,wubo_3004}_link.html
    take_in drop
    run ta export canvas roster.csv --output filled.csv
    same "$status: $(sed 1d filled.csv | cut -d, -f6 | xargs)" '1: 110.00 0.00'
    contains "$output" $'newer work that was not read; see what `cugrade intake` says (1):\n  16337001'
    contains "$output" $'or --insist (1):\n  16337002'
    ta export canvas roster.csv --insist

    start_over && rm drop/*.html
    graded_class
    touch drop/submissions.zip.part
    run take_in drop
    cys_cell ''
    contains "$output" $'says (2):\n  16337001 16337002'
}

@test "a link with a report beside it is not graded as a report alone" {
    moodle drop
    put 'drop/Cy Roe_73_assignsubmission_onlinetext/onlinetext.html'
    pdf 'drop/Cy Roe_73_assignsubmission_file/report.pdf'
    take_in drop --roster roster.csv
    held 16337003
}

@test "a file that is nobody's holds back all who have none, also past a look elsewhere" {
    graded_class
    put drop/notes.txt drop/regrade.sh
    take_in drop
    cys_cell 0.00
    put drop/kernels.cu late/leeann_LATE_3003_999_kernels.cu
    take_in drop
    cys_cell ''
    contains "$output" 'a file was skipped'
    run take_in late
    contains "$output" 'kernels.cu: its name does not say whose it is'
    held 16337003
    ta withdraw 16337002 --reason "it is not Bo's"
    held 16337002 16337003
    ta missing --all --reason 'it is the staff solution'
    held

    # Staff's word covers the files that they saw, and no later one.
    take_in drop
    held
    put drop/homework.cu
    run take_in drop
    contains "$output" 'Pending with no upload (16337002, 16337003): a file was skipped'
    ta missing --all --reason 'it is the starter'
    rm drop/homework.cu
    take_in drop
    held

    touch drop/16337003-Cy.zip.crdownload
    cannot_take_in 'the browser has not finished' drop
    held 16337002 16337003
    rm drop/kernels.cu drop/*.crdownload
    ta missing 16337003 --undo --reason 'to see what is left'
    take_in drop
    held
}

@test "an upload that fits nobody holds back whoever it could be from" {
    local file
    plain_roster
    for file in 'hw3-final.cu=1 2 3' 'Team A_12_assignsubmission_file/kernels.cu=1 2 3' \
        '16337030-Cy Roe.cu=3' '16337099-CY.cu=3' '1633702-hw.cu=2' '16337010-hw.cu=1' \
        '16337009.cu=1 2 3' '16337009-Zed.cu=' '16337001_16337002-Red.cu=2' \
        'leeann_9_9_with 16337003.cu=3' 'studenttest_9_9_kernels.cu='; do
        start_over && rm -rf drop
        put "drop/${file%=*}"
        take_in drop --roster roster.csv
        gives "SELECT coalesce(group_concat(substr(student_id, 8), ' '), '') FROM grades
               WHERE status = 'pending' AND on_roster AND submission_id IS NULL" "${file#*=}"
    done
}

@test "a stranger in a download holds back nobody whose number is known, but one Canvas group does" {
    canvas drop
    put drop/gonegus_3100_940_kernels.cu
    take_in drop --roster roster.csv
    held
    put drop/redteam_3003_950_kernels.cu
    take_in drop --roster roster.csv
    held 16337003
}

@test "an upload that a worksheet or Gradescope's metadata tell of is waited for" {
    moodle drop
    sed -i '1s/$/,Last modified (submission)/; 2,3s/$/,-/; 4s/$/,2026-03-01 12:00/' roster.csv
    run take_in drop --roster roster.csv
    contains "$output" 'the roster says when this student handed in'
    held 16337003
    ta missing 16337003 --reason 'an empty form'
    sed -i '2s/-$/2026-03-01 13:00/' roster.csv
    take_in drop --roster roster.csv
    held

    start_over
    gradescope export
    rm -r export/submission_52
    run take_in export --roster roster.csv
    contains "$output" 'submission_52/: submission_metadata.yml lists it'
    held 16337002 16337003
}

@test "a download that is cut short anywhere is an error, and gives nobody 0 or half an upload" {
    gradescope download
    seq 500 >download/submission_51/src/tile.cuh
    (cd download && zip -qrX ../whole.zip submission_metadata.yml submission_5?)
    take_in whole.zip --roster roster.csv
    local whole size cuts cut
    whole=$(ask "SELECT group_concat(quote(sha256)) FROM submissions")
    # Before, within and after each entry's header.
    mapfile -t cuts < <(grep -aob $'PK\3\4' whole.zip | cut -d: -f1)
    for cut in "${cuts[@]}"; do
        for size in "$cut" $((cut + 70)); do
            start_over
            head -c "$size" whole.zip >drop/submissions.zip
            cannot_take_in "cannot read 'submissions.zip" drop --roster roster.csv
            gives "SELECT count(*) FROM grades WHERE status <> 'pending'" 0
            gives "SELECT count(*) FROM submissions WHERE sha256 NOT IN ('', $whole)" 0
        done
    done
    cp whole.zip drop/submissions.zip
    take_in drop
    attempts 16337001=1 16337002=1
    held
}

@test "a download that has a password, or is a login page, is an error that says so" {
    canvas download
    zip -qjP sample drop/submissions.zip download/*
    cannot_take_in "'submissions.zip': the archive is protected by a password" drop --roster roster.csv
    echo '<html>Please log in' >drop/submissions.zip
    cannot_take_in "'submissions.zip': it is not an archive" drop
    held 16337001 16337002 16337003

    start_over
    cannot_take_in 'it is not an archive' roster.csv
    cannot_take_in 'it is not an archive' drop/submissions.zip --roster roster.csv
    held 16337001 16337002 16337003
    zipped drop/submissions.zip download
    take_in drop/submissions.zip
    held
}

@test "grading writes its reports, and then fails for what it could not read" {
    plain_roster
    ln -s nowhere drop/16337001-Ann.tar.gz
    run ta grade --assignment quiz --backend emulator --no-sandbox --submissions drop --roster roster.csv
    same "$status" 2
    contains "$output" "cannot read '16337001-Ann.tar.gz'"
    contains "$(cat "$RESULTS/grades.csv")" pending
}

@test "what the TA may not read is an error" {
    local plain_user=()
    ((EUID != 0)) || plain_user=(setpriv --bounding-set '-dac_override,-dac_read_search')
    canvas drop/download
    zipped drop/submissions.zip drop/download
    put drop/16337001-Ann.cu
    chmod 0 drop/*
    run "${plain_user[@]}" "$BUILD/cugrade" intake drop --roster roster.csv --cache "$BUILD/cache" \
        --course "$COURSE" --results "$RESULTS" --assignment quiz --no-sandbox
    chmod 700 drop/*
    same "$status" 2
    gives "SELECT subject FROM intake_notes WHERE kind = 'unread' AND detail LIKE '%denied'" \
        16337001-Ann.cu download submissions.zip
    held 16337002 16337003
}
