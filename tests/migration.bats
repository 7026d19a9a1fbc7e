#!/usr/bin/env bats
# Results that earlier versions wrote, in formats 1 to 4; and results that cannot be trusted.

load helpers

# old NAME [N]: makes the current folder that course of tests/fixtures/format-N/, or of format-1/.
old() {
    local format=${2:-1}
    mkdir -p "$BATS_TEST_TMPDIR/$format"
    tar -xzf "$ROOT/tests/fixtures/format-$format/$1.tar.gz" -C "$BATS_TEST_TMPDIR/$format" --no-same-owner
    cd "$BATS_TEST_TMPDIR/$format/$1" || return
    same "$(sql results 'PRAGMA user_version')" "$format"
    # Every sample is the staff solution with a line changed. As the starter, that is no copying.
    cp reference/twice/staff/kernels.cu kernels/twice/src/
}

ta() {
    cugrade "$1" --assignment twice --results results "${@:2}"
}

gives() {
    same "$(sql results "$1" | paste -sd ' ')" "$2"
}

# as_before VIEW...: each has the rows that the earlier version showed, in the columns that it had.
as_before() {
    local view columns
    for view; do
        columns=$(head -n 1 "views/$view.csv" | tr -d '\r')
        diff <(tail -n +2 "views/$view.csv" | sort) \
            <(sqlite3 -csv results/grades.db "SELECT ${columns:-*} FROM $view" | sort)
    done
}

# The harness and the kit are part of the cases' version, so a scoring finds earlier runs outdated.
# That column is followed by the late days, the pseudonym, the submission and the run.
expect_outdated() {
    sed -i -E 's/,0(,[0-9]*,"[A-Za-z]+ [A-Za-z]+ [0-9]+",[0-9]+,[0-9]+,)/,1\1/' views/grades.csv
}

every_view() {
    find views -name '*.csv' -printf '%f\n' | sed 's/\.csv$//'
}

snapshot() {
    find results -type f ! -name lock -exec sha256sum {} + | sort
}

# damage TABLE: overwrites the start of its first page.
damage() {
    local offset
    offset=$(sql results "SELECT (rootpage - 1) * page_size FROM sqlite_master, pragma_page_size
                          WHERE name = '$1'")
    printf '%100s' '' | dd of=results/grades.db bs=1 seek="$offset" conv=notrunc status=none
}

# all_refuse PART: whatever a TA tries, the message has that and no file changes.
all_refuse() {
    local before command
    before=$(snapshot)
    for command in 'grade --submissions drop --backend emulator' 'grade --backend emulator' \
        'intake drop' 'regrade --backend emulator' scoreboard "${@:2}"; do
        # shellcheck disable=SC2086 # each is several words
        run ta $command
        same "$status" 2
        contains "$output" "$1"
    done
    same "$(snapshot)" "$before"
}

@test "once migrated, every view has the rows that it had" {
    local course
    for course in 1/{released,edited,canvas,moodle} 2/{released,canvas,moodle} {3,4}/released; do
        old "${course#*/}" "${course%/*}"
        ta history >/dev/null
        gives 'PRAGMA user_version; PRAGMA integrity_check; PRAGMA foreign_key_check' '5 ok'
        # shellcheck disable=SC2046 # the names are words
        as_before $(every_view)
    done
}

@test "scored afresh, and with the same files taken in again, no attempt or grade changes" {
    local course format name roster
    for course in '1 canvas gradebook.csv' '2 canvas gradebook.csv' '2 released roster.csv' \
        '3 released roster.csv'; do
        read -r format name roster <<<"$course"
        old "$name" "$format"
        contains "$(ta score)" 'No grade changes.'
        ta intake drop --roster "$roster"
        # A revision is only a fingerprint, and no student is told of an unconfirmed copy.
        sed -i -E '/,revision\r?$/,$s/,[^,]*$//' views/grades.csv
        sed -i '/,note,identical,.*review: /d' views/explanations.csv
        # The last column, `revision`, changes with any new fact about a student.
        ((format == 1)) || sed -i 's/,[^,]*$//' views/grades.csv
        expect_outdated
        # shellcheck disable=SC2046 # the names are words
        as_before $(every_view)
    done
}

@test "scored afresh, times from format 4 keep their ranks and ranges" {
    old released 4
    local before ranges='SELECT student_id, rank, ranked_ms, reach_ms FROM case_ranks ORDER BY 1'
    before=$(sql results "$ranges")
    contains "$before" '101|1|'
    contains "$(ta score)" 'No grade changes.'
    same "$(sql results "$ranges")" "$before"
    as_before case_results explanations
}

@test "released totals stay, and only the excused and the unlisted lose their ranks" {
    old released
    ta intake drop --roster roster.csv
    as_before findings attempts marks excused
    sed -i '/^999,/s/,102.5,5,/,102.5,,/' views/grades.csv
    expect_outdated
    as_before grades
    gives "SELECT student_id FROM case_results WHERE unranked LIKE 'the student%'" '112 999'
    contains "$(ta history 101)" 'staff: received at 2026-03-01 23:10:00 EST'
    contains "$(ta history 103)" 'passed; discarded'
}

@test "copies in a class that was released earlier are found, and lower no total" {
    old edited
    echo >kernels/twice/src/kernels.cu
    ta score
    gives "SELECT student_id FROM findings WHERE rule = 'similar'" '101 102 103 104'
    as_before grades case_results explanations
}

@test "earlier results give a feedback zip, and mail once a roster with addresses is loaded" {
    old moodle 2
    run ta feedback moodle
    contains "$(unzip -Z1 results/exports/moodle-feedback.zip)" id102_657002_assignsubmission_file_
    run ta mail --from ta@example.org
    contains "$output" $'load a roster with a column `email` (2):\n  101 102'
    printf '%s\n' id,name,email '101,Ann Sample,ann@example.org' '102,Bob Sample,' >addresses.csv
    ta roster addresses.csv
    run ta mail --from ta@example.org
    contains "$output" 'to ann@example.org'
}

@test "released grades stay, however the cases were edited and whichever toolkit built them" {
    old edited
    sql results "UPDATE runs SET toolkit = 'another' WHERE id = (SELECT max(run_id) FROM grades)"
    contains "$(ta score)" 'No grade changes.'
    as_before grades problem_results case_results
}

@test "a case that was added after the release and is taken out again leaves the grade final" {
    old edited
    ta score
    sed -i 's,twice/added,twice/gone,' cases/twice/public.ini
    ta score
    gives "SELECT total, provisional FROM grades WHERE student_id = '104'" '110.0|0'
}

@test "a regrade that was waiting lapses, since it ran on another harness, and changes no grade" {
    old released
    contains "$(ta score)" 'Totals: 0 higher, 0 lower.'
    contains "$(ta history 108)" lapsed
    gives "SELECT total FROM grades WHERE student_id = '108'" 71.67
}

@test "decisions and pseudonyms from before follow a student through a changed id" {
    old canvas
    local before query="SELECT total, pseudonym FROM grades WHERE name = 'Sample, Bob'"
    before=$(sql results "$query")
    sed -i 's/,00102,/,20260102,/' gradebook.csv
    ta roster gradebook.csv
    gives "$query; SELECT student_id, points FROM marks" "$before 20260102|3.0"
}

@test "Moodle's times stay with their attempts, and a result left in the inbox counts" {
    local format
    for format in 1 2; do
        old moodle $format
        ta grade --submissions drop --roster worksheet-3.csv --backend emulator
        as_before attempts
        gives "SELECT total, backend FROM grades WHERE student_id = '103'" '82.66|gpu'
        same "$(ls -A results/inbox)" ''
    done
}

@test "an emptied or lost database is refused, and nothing is overwritten" {
    old released
    ta scoreboard >/dev/null
    : >results/grades.db
    all_refuse 'it is empty' 'adjust 101 --points 1 --reason x' 'export autolab'
    sqlite3 results/grades.db VACUUM
    all_refuse "not a database of cugrade's" score
    rm results/grades.db
    all_refuse 'is gone, but the folder has held results' score
}

@test "a damaged database is refused before it is migrated, and after" {
    old released
    cp results/grades.db whole.db
    damage verdicts
    all_refuse damaged score
    cp whole.db results/grades.db
    ta scoreboard >/dev/null
    cp results/grades.db whole.db
    damage samples
    all_refuse damaged
    head -c 100000 whole.db >results/grades.db
    all_refuse malformed score
}

@test "without its secret nothing is graded, and the grades can still be read" {
    old released
    ta scoreboard >/dev/null
    rm results/secret
    local before
    before=$(snapshot)
    run ta grade --submissions drop --backend emulator
    same "$status" 2
    contains "$output" "secret' is gone"
    same "$(snapshot)" "$before"
    contains "$(ta explain 101)" total
}
