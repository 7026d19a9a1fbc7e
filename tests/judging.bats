#!/usr/bin/env bats
# What judging and dispatch must get right around the cases themselves.

load helpers
# shellcheck source=tests/mock-gpu/class.bash
source "$ROOT/tests/mock-gpu/class.bash"

setup_file() {
    class_prepare "$BATS_FILE_TMPDIR/class" Good Slow Slow
}

setup() {
    class_enter
}

teardown() {
    mock_machine_remove
}

# Records the uploads, and judges none.
take_in() {
    CUGRADE_NVCC=/nowhere run grade
    contains "$output" 'cannot find nvcc'
}

# old_result FILE: student 101's result as format 1 has it, made from the undisturbed grading's.
old_result() {
    local id
    id=$(sql results "SELECT id FROM submissions WHERE file_name LIKE '101-%'")
    mkdir -p results/inbox
    cat "$ROOT"/grader/store/schema/1-{runs,class,scores,views}.sql - <<END | sqlite3 -bail "$1"
PRAGMA application_id = 0x43754772;
PRAGMA user_version = 1;
ATTACH '$CLASS/results/grades.db' AS class;
INSERT INTO main.runs
SELECT 1, 'old', $id, 'accepted', archive_sha256, cases_version, flags, toolkit, backend, gpu, host,
       status, detail, build_log, finished_at
FROM class.runs ORDER BY id LIMIT 1;
INSERT INTO main.verdicts
SELECT 1, problem, case_name, verdict, detail, warning, output, unranked FROM class.verdicts
WHERE run_id = (SELECT min(id) FROM class.runs);
INSERT INTO main.costs VALUES (1, 0, 'build', 1);
END
}

@test "a result that format 1 left in the inbox is merged, and its work is not done again" {
    take_in
    old_result results/inbox/old-0.db
    run grade
    same "$status" 0
    contains "$output" 'Judging 2 submissions'
    same "$(sql results "SELECT count(*) FROM runs WHERE token = 'old'")" 1
    all_is_well
}

@test "a result that cannot be opened, or is of a newer format, is kept and named once" {
    take_in
    old_result results/inbox/newer-0.db
    sqlite3 results/inbox/newer-0.db 'PRAGMA user_version = 999'
    cp results/inbox/newer-0.db before
    ln -s "$PWD/unmounted/result.db" results/inbox/away-0.db
    echo 'a format that is yet to come' >results/inbox/other-0.db
    run grade
    same "$status" 0
    same "$(grep -c '^Keeping the result' <<<"$output")" 3
    contains "$(grep newer-0.db <<<"$output")" 'upgrade cugrade'
    lacks "$output" Dropping
    same "$(cd results/inbox && echo *)" 'away-0.db newer-0.db other-0.db'
    cmp before results/inbox/newer-0.db
    same "$(pending)" 0
}

@test "a result that may not be read is merged once it may" {
    take_in
    old_result results/inbox/old-0.db
    chmod 000 results/inbox/old-0.db
    plain_user=()
    ((EUID != 0)) || plain_user=(setpriv --bounding-set '-dac_override,-dac_read_search')
    CUGRADE_NVCC=/nowhere run "${plain_user[@]}" "${GRADE[@]}" --no-sandbox
    contains "$(grep old-0.db <<<"$output")" 'Permission denied'
    chmod 600 results/inbox/old-0.db
    take_in
    same "$(sql results 'SELECT token FROM runs')" old
}

# Takes student 101's upload out of the drop folder, and damages its kept copy, $KEPT.
damage_upload() {
    KEPT=results/uploads/$(sha256sum <drop/101-*.cu | cut -d ' ' -f 1)
    mv drop/101-*.cu .
    printf '\37\213 not what was handed in' >"$KEPT"
}

@test "a damaged copy of an upload leaves it pending with the cause, until it is copied again" {
    take_in
    damage_upload
    run grade
    same "$status" 2
    lacks "$output" 'to be tried again'
    contains "$(sql results "SELECT status, detail FROM grades WHERE student_id = '101'")" \
        "pending|the kept upload '$PWD/$KEPT' no longer matches its SHA-256"
    same "$(pending)" 1

    rm "$KEPT"
    mv 101-*.cu drop/
    grade
    all_is_well
}

# bats test_tags=long
@test "when one submission is left undone in a timing pass, the later passes go on for the others" {
    grade
    damage_upload
    TIMING=(--rounds 1 --drift 1000)
    # Only close times need a second pass, and a busy machine can part those of the two copies.
    cp -a results untimed
    for _ in {1..5}; do
        rm -r results && cp -a untimed results
        run grade
        [[ $output != *'Timing 2 submissions'* ]] || break
    done
    same "$status" 2
    same "$(grep -o '^Timing . submissions' <<<"$output" | head -n 2 | paste -sd ,)" \
        'Timing 3 submissions,Timing 2 submissions'
    contains "$output" '1 left without a new result (101 Sample Good)'
    same "$(sql results 'SELECT student_id FROM case_results WHERE rank ORDER BY 1' | xargs)" '102 103'
}

# bats test_tags=long
@test "a release does not hold a close rank that rests on one round, and the next grading settles it" {
    TIMING=(--rounds 1 --drift 1000)
    grade
    local copies="student_id IN ('102', '103')"
    sql results "DELETE FROM samples WHERE round > 0;
                 UPDATE timings SET median_ms = 41, low_ms = 41, high_ms = 41, rounds = 1
                 WHERE run_id IN (SELECT run_id FROM grades WHERE $copies)"
    "$BUILD/cugrade" release --results results
    same "$(sql results "SELECT sum(provisional) FROM grades WHERE $copies")" 2
    grade
    same "$(sql results "SELECT sum(provisional) FROM grades WHERE $copies")" 0
    same "$(sql results "SELECT min(rounds) >= 2 FROM case_results WHERE rank AND $copies")" 1
}

@test "the staff solution gets the rounds that were asked for, and three at least" {
    rm drop/10[23]-*
    local asked
    for asked in 1:3 5:5; do
        TIMING=(--rounds "${asked%:*}" --drift 1000)
        grade
        same "$(sql results 'SELECT rounds FROM timings JOIN staff_runs USING (run_id)')" "${asked#*:}"
        rm -r results
    done
}

@test "a public timed case is never ranked, and saying so does not change the cases' version" {
    rm drop/10[23]-*
    printf '%s\n' '[twice/practice]' 'n = 64' 'timed = yes' 'ranked = yes' >>cases/twice/public.ini
    TIMING=(--rounds 1 --drift 1000)
    grade
    same "$(sql results 'SELECT case_name, verdict, ranked, rank FROM case_results WHERE timed
                         ORDER BY 1' | xargs)" 'practice|passed|0| timed|passed|1|1'
    for setting in 'ranked = no' ''; do
        sed -i "s/^ranked.*/$setting/" cases/twice/public.ini
        contains "$(grade)" 'Nothing has changed'
        same "$(sql results 'SELECT case_name FROM case_results WHERE rank OR bonus')" timed
    done
}

# with_headers ID: hands in the good solution beside one header of 64 MiB and five of 1 MB.
with_headers() {
    local name
    mkdir -p "$1/src"
    cp drop/101-*.cu "$1/src/kernels.cu"
    truncate -s 64M "$1/src/huge$1.h"
    for name in a b c d e; do
        truncate -s 1000000 "$1/src/$name.h"
    done
    tar czf "drop/$1-Sample.tar.gz" "$1"
}

# bats test_tags=long
@test "huge headers are kept as notes, and still show identical work" {
    with_headers 104
    with_headers 105
    rm drop/10[123]-*
    grade
    same "$(sql results 'SELECT DISTINCT status, base FROM grades')" 'graded|100.0'
    same "$(sql results "SELECT DISTINCT path, length(content) > 200 FROM sources
                         WHERE path NOT LIKE '%huge%' ORDER BY path" | xargs)" \
        'src/a.h|1 src/b.h|1 src/c.h|1 src/d.h|1 src/e.h|0 src/kernels.cu|1'
    same "$(sql results "SELECT content FROM sources WHERE path = 'src/huge104.h'")" \
        "// Too large to keep here: 67108864 bytes, SHA-256 $(sha256sum <104/src/huge104.h | cut -c -64)"
    same "$(sql results "SELECT student_id FROM findings WHERE rule = 'identical' ORDER BY 1" | xargs)" \
        '104 105'
}

# selfcheck_with STATEMENT: emulates the good solution, whose kernel begins with that.
selfcheck_with() {
    sed "s/^    values\[threadIdx.x\] /    $1; &/" drop/101-*.cu >mine.cu
    unset CUGRADE_NVCC
    run cugrade selfcheck --assignment twice --backend emulator --src mine.cu
}

# bats test_tags=long
@test "selfcheck fails on a case that it could not check, unless that is gpu_only, and says why" {
    printf '%s\n' '[limits]' 'emulator_instructions = 1000000' >>cases/twice/assignment.ini
    printf '%s\n' '[twice/large]' 'n = 64' 'gpu_only = yes' >>cases/twice/public.ini
    selfcheck_with ''
    same "$status" 0
    contains "${lines[-1]}" '1 passed, 0 failed, 1 could not be checked'

    selfcheck_with 'while (*(volatile int *)values != -12345) {}'
    same "$status" 1
    contains "$output" '1 case should have run here and could not'
    contains "${lines[-2]}" "at the emulator's instruction limit"
    contains "${lines[-1]}" '0 passed, 0 failed, 2 could not be checked'

    selfcheck_with 'asm volatile("pmevent 1;")'
    same "$status" 1
    contains "${lines[-2]}" 'which the emulator lacks'
}
