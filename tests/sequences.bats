#!/usr/bin/env bats
# Ordinary sequences of events, played with the real commands, and the grades that they must leave.

load helpers
# shellcheck source=tests/mock-gpu/class.bash
source "$ROOT/tests/mock-gpu/class.bash"

# On a GPU, Good and Slow pass all three cases. Wrong fails those of under 10 numbers: one of them.
setup_file() {
    class_prepare "$BATS_FILE_TMPDIR/class" Good Slow Wrong
}

setup() {
    class_enter
    rm drop/*
}

teardown() {
    mock_machine_remove
}

# hand_in KIND FILE: the prepared solution of that kind, which is compiled already.
hand_in() {
    mkdir -p "$(dirname "$2")"
    cp "$CLASS"/drop/*"$1.cu" "$2"
}

# staff COMMAND ARGUMENT...
staff() {
    cugrade "$1" --assignment twice --results results "${@:2}"
}

policy() {
    printf '%s\n' "$@" >>cases/twice/assignment.ini
}

with_timing() {
    TIMING=(--rounds 1 --drift 1000)
}

emulate() {
    (unset CUGRADE_NVCC && grade --backend emulator)
}

# rows QUERY: on one line.
rows() {
    sql results "$1" | paste -sd ' '
}

totals() {
    rows 'SELECT student_id, total FROM grades ORDER BY 1'
}

# Each student's rank in the timed case, and how many were ranked with them.
timed_ranks() {
    rows "SELECT student_id, rank || ' of ' || field FROM case_results WHERE timed ORDER BY 1"
}

@test "undoing an edit of a case brings the first grade back" {
    with_timing
    hand_in Wrong drop/101-Sample.cu
    grade
    same "$(totals)" '101|76.67'
    sed -i 's/n = 200/n = 5/' cases/twice/hidden.ini
    grade
    same "$(totals)" '101|43.33'

    sed -i 's/n = 5/n = 200/' cases/twice/hidden.ini
    grade
    same "$(totals)" '101|76.67'
    same "$(rows "SELECT verdict FROM case_results WHERE case_name = 'many'")" passed
    same "$(rows 'SELECT outdated, provisional FROM grades')" '0|0'
}

# Moments are kept in whole seconds, and what follows must not share the release's.
release() {
    staff release
    sleep 1
}

# new_case_is_a_proposal ID: adds a case that this student, who handed in Wrong, fails.
new_case_is_a_proposal() {
    local before
    before=$(totals)
    contains "$before" "$1|66.67"
    printf '%s\n' '[twice/tiny]' 'n = 2' >>cases/twice/hidden.ini
    grade
    same "$(totals)" "$before"
    contains "$(staff diff)" "$1 Sample: 66.67 provisional -> 50.00 provisional"
    staff discard
    same "$(totals)" "$before"

    staff regrade --no-timing "$1"
    staff accept "$1"
    same "$(totals)" "${before/"$1|66.67"/"$1|50.0"}"
}

@test "after the release a new case is only a proposal, also once a regrade has been accepted" {
    hand_in Wrong drop/101-Sample.cu
    grade
    release
    staff regrade --no-timing 101
    staff accept 101
    new_case_is_a_proposal 101
}

# bats test_tags=long
@test "after the release a new case is only a proposal, also for somebody first graded since" {
    hand_in Good drop/101-Sample.cu
    grade
    release
    hand_in Wrong drop/102-Sample.cu
    grade
    new_case_is_a_proposal 102
}

# Bo's work displaces that of Ann, whose id he has typed.
hand_in_under_a_wrong_id() {
    hand_in Good 'drop/101-Sample Ann.cu'
    grade
    hand_in Wrong 'drop/101-Sample Bo.cu'
    grade
    same "$(totals)" '101|66.67'
}

@test "renaming a file that bore a classmate's id gives each their own work" {
    hand_in_under_a_wrong_id
    mv 'drop/101-Sample Bo.cu' 'drop/102-Sample Bo.cu'
    grade
    same "$(totals)" '101|100.0 102|66.67'
    same "$(rows 'SELECT name FROM grades ORDER BY student_id')" 'Sample Ann Sample Bo'
    same "$(rows "SELECT student_id FROM findings WHERE rule = 'identical'")" ''
}

@test "withdrawing an attempt that bore a classmate's id lets their own work count" {
    hand_in_under_a_wrong_id
    staff withdraw 101 --attempt 2 --reason "Bo's work"
    same "$(totals)" '101|100.0'
    hand_in Wrong 'drop/102-Sample Bo.cu'
    grade
    same "$(totals)" '101|100.0 102|66.67'
    same "$(rows "SELECT student_id FROM findings WHERE rule = 'identical'")" ''
}

# moodle_zip KIND: downloads Moodle's zip, in which Ann's upload is of that kind.
moodle_zip() {
    hand_in "$1" 'moodle/Sample Ann_7001_assignsubmission_file/kernels.cu'
    (cd moodle && zip -qr - .) >moodle.zip
}

# moodle_worksheet DAY: downloads the worksheet, which says that she uploaded at noon on that day.
moodle_worksheet() {
    cat >worksheet.csv <<END
Identifier,"Full name","ID number",Grade,"Last modified (submission)"
"Participant 7001","Sample Ann",101,,"$(LC_ALL=C date -d "$1" '+%A, %-d %B %Y'), 12:00 PM"
END
}

# moodle_upload KIND DAY: grades both downloads.
moodle_upload() {
    moodle_zip "$1"
    moodle_worksheet "$2"
    grade --submissions moodle.zip --roster worksheet.csv
}

attempt_days() {
    rows "SELECT number, date(submitted_at, 'unixepoch') FROM attempts ORDER BY 1"
}

@test "on Moodle, going back to an earlier upload makes it count, with the latest time" {
    moodle_upload Good 2026-03-01
    moodle_upload Wrong 2026-03-02
    same "$(totals)" '101|66.67'
    moodle_upload Good 2026-03-03
    same "$(totals)" '101|100.0'
    same "$(rows "SELECT date(submitted_at, 'unixepoch') FROM grades")" 2026-03-03
    same "$(attempt_days)" '1|2026-03-01 2|2026-03-02 3|2026-03-03'
}

@test "a Moodle worksheet that is loaded before its zip gives the late time to the new attempt" {
    policy '[deadline]' 'due = 2026-03-01' 'zone = UTC' 'late_day = 10'
    moodle_upload Wrong 2026-03-01
    moodle_worksheet 2026-03-03
    staff roster worksheet.csv
    same "$(totals)" '101|66.67'

    moodle_zip Good
    grade --submissions moodle.zip
    same "$(attempt_days)" '1|2026-03-01 2|2026-03-03'
    same "$(rows 'SELECT attempt, late_days, total FROM grades')" '2|2|80.0'
}

@test "decisions follow a student whose id a later roster reads differently" {
    hand_in Good 'drop/2021-007-Sample Bo.cu'
    grade
    staff adjust 2021 --points -5 --reason 'no comments'
    staff raise 2021 review --rule copying --reason 'like a blog'
    printf '%s\n' id,name '2021-007,Sample Bo' >roster.csv
    grade --roster roster.csv
    same "$(totals)" '2021-007|95.0'
    same "$(rows "SELECT student_id FROM findings WHERE rule = 'copying'")" 2021-007
}

@test "a confirmed violation stands when the same bytes get a new file name" {
    hand_in Good drop/101-Sample.cu
    hand_in Good drop/102-Sample.cu
    grade
    staff confirm 102 identical --reason admitted
    same "$(totals)" '101|100.0 102|0.0'

    mv drop/102-Sample.cu drop/102-Sample-renamed.cu
    grade
    same "$(totals)" '101|100.0 102|0.0'
    hand_in Good drop/102-Sample-again.cu
    grade
    same "$(totals)" '101|100.0 102|0.0'
    same "$(rows "SELECT file_name FROM grades WHERE student_id = '102'")" 102-Sample-again.cu
}

# bats test_tags=long
@test "dismissing a review does not hide the violation that a GPU then finds" {
    # The library's kernel runs only on a case that the emulator leaves out.
    sed -i 's/^audit = yes/&\ngpu_only = yes/' cases/twice/hidden.ini
    sed -e '/^__global__/i namespace cub { __global__ void f(int *v) { v[threadIdx.x] *= 2; } }' \
        -e 's/double_each<<</if (n > 10) cub::f<<<1, n>>>(values); else &/' \
        "$CLASS"/drop/*Good.cu >drop/101-Sample.cu
    emulate
    same "$(rows "SELECT severity FROM findings WHERE rule = 'library'")" review
    staff dismiss 101 twice/library --reason 'it never runs'
    same "$(rows "SELECT severity FROM findings WHERE rule = 'library'")" ''

    grade
    same "$(rows "SELECT severity, ruling FROM findings WHERE rule = 'library'")" 'violation|'
    same "$(totals)" '101|0.0'
}

grade_fast_and_slow() {
    with_timing
    hand_in Good drop/101-Sample.cu
    hand_in Slow drop/102-Sample.cu
    grade "$@"
    same "$(timed_ranks)" '101|1 of 2 102|2 of 2'
    same "$(totals)" '101|110.0 102|105.0'
}

# bats test_tags=long
@test "a time on a shrunken case is not ranked against times on the old one" {
    grade_fast_and_slow
    sed -i 's/n = 64/n = 16/' cases/twice/hidden.ini
    staff regrade "${TIMING[@]}" 102
    staff accept 102
    same "$(timed_ranks)" '101| 102|1 of 1'
    same "$(rows 'SELECT student_id, base, provisional FROM grades ORDER BY 1')" \
        '101|100.0|1 102|100.0|0'

    grade
    same "$(timed_ranks)" '101|1 of 2 102|2 of 2'
}

# bats test_tags=long
@test "under attempt = best, an emulated attempt does not displace one that a GPU judged" {
    policy '[scoring]' 'attempt = best'
    with_timing
    hand_in Wrong drop/101-Sample-first.cu
    grade
    hand_in Good drop/101-Sample-second.cu
    emulate
    same "$(rows 'SELECT count(*) FROM current_runs')" 2
    same "$(rows 'SELECT attempt, backend, bonus, total FROM grades')" '1|gpu|10.0|76.67'

    grade
    same "$(rows 'SELECT attempt, backend, bonus, total FROM grades')" '2|gpu|10.0|110.0'
}

# bats test_tags=long
@test "in the emulator an endless loop earns no more than a wrong answer" {
    policy '[limits]' 'emulator_instructions = 1000000'
    hand_in Wrong drop/101-Sample.cu
    sed '/^    values\[threadIdx/i while (blockDim.x < 10 && *(volatile int *)values) {}' \
        "$CLASS"/drop/*Good.cu >drop/102-Sample.cu
    emulate
    same "$(rows "SELECT verdict FROM case_results WHERE case_name = 'few' ORDER BY student_id")" \
        'wrong_answer needs_gpu'
    same "$(totals)" '101|50.0 102|50.0'
}

# The students whose pseudonyms are on the public page.
on_public_page() {
    rows "SELECT student_id FROM grades
          WHERE instr(CAST(readfile('results/public/index.html') AS TEXT), pseudonym) ORDER BY 1"
}

fastest_is_out_of_the_field() {
    same "$(timed_ranks)" '101| 102|1 of 1'
    same "$(rows 'SELECT student_id, rank FROM grades ORDER BY 1')" '101| 102|1'
    contains "$(totals)" '102|110.0'
    same "$(on_public_page)" 102
}

@test "the fastest student is out of the field and off the public page while excused" {
    grade_fast_and_slow
    staff excuse 101 --reason ill
    fastest_is_out_of_the_field
    staff excuse 101 --undo --reason 'well again'
    same "$(totals)" '101|110.0 102|105.0'
    same "$(on_public_page)" '101 102'
}

# bats test_tags=long
@test "the fastest student is out of the field and off the public page while not on the roster" {
    printf '%s\n' id,name '101,Sample Ann' '102,Sample Bo' >roster.csv
    grade_fast_and_slow --roster roster.csv
    grep -v ^101 roster.csv >shorter.csv
    staff roster shorter.csv
    fastest_is_out_of_the_field
    staff roster roster.csv
    same "$(totals)" '101|110.0 102|105.0'
    same "$(on_public_page)" '101 102'
}

# bats test_tags=long
@test "patching the source replaces only that file, so the report still counts" {
    policy '[requirements]' 'report = *-report.pdf' '[deductions]' 'report = 5'
    hand_in Wrong work/src/kernels.cu
    printf '%s\n' %PDF-1.4 %%EOF >work/101-report.pdf
    tar czf drop/101-Sample.tar.gz work
    grade
    same "$(totals)" '101|66.67'

    hand_in Good mended/kernels.cu
    staff patch 101 mended/kernels.cu --reason 'took out an early return'
    grade
    same "$(totals)" '101|100.0'
    same "$(rows 'SELECT rule FROM findings')" ''
}

# bats test_tags=long
@test "with the drop folder emptied, a GPU grades provisional results from the kept uploads" {
    with_timing
    hand_in Wrong drop/101-Sample.cu
    emulate
    same "$(rows 'SELECT backend, provisional, total FROM grades')" 'emulator|1|50.0'
    rm drop/*
    run grade
    lacks "$output" 'sample class'
    same "$status" 0
    same "$(rows 'SELECT backend, provisional, total FROM grades')" 'gpu|0|76.67'
}

# Every file of the results, with its checksum.
records() {
    find results -type f ! -name 'grades.db-*' ! -name '*lock' -exec sha256sum {} + | sort -k 2
}

# refused WORD COMMAND...: it fails, names that word, and writes nothing.
refused() {
    local before code=0
    before=$(records)
    "${@:2}" >log 2>&1 || code=$?
    same "$(records)" "$before"
    same "$code" 2
    contains "$(cat log)" "$1"
}

@test "an emptied or missing database is refused, and the last records stay" {
    hand_in Good drop/101-Sample.cu
    grade
    staff adjust 101 --points -5 --reason 'no comments'
    cp results/grades.db backup.db
    : >results/grades.db
    refused grades.db grade
    refused grades.db staff intake drop
    refused grades.db staff scoreboard
    rm results/grades.db
    refused grades.db grade

    cp backup.db results/grades.db
    grade
    same "$(totals)" '101|95.0'
}

@test "a grading without the secret is refused, and makes no other" {
    hand_in Good drop/101-Sample.cu
    grade
    mv results/secret .
    hand_in Wrong drop/102-Sample.cu
    refused secret grade

    mv secret results/
    grade
    same "$(totals)" '101|100.0 102|66.67'
}

has_judged() {
    [[ $(sql results 'SELECT count(submission_id) FROM runs') -ge $1 ]]
}

# bats test_tags=long
@test "late arrivals are ranked when their grading ends, whatever staff do before then" {
    with_timing
    hand_in Good drop/101-Sample.cu
    grade
    staff release
    hand_in Slow drop/102-Sample.cu
    hand_in Wrong drop/103-Sample.cu
    grade_behind log --jobs 1
    await has_judged 2
    kill -9 -- "-$GRADER"
    wait "$GRADER" || true
    staff adjust 101 --points 1 --reason 'found our typo'
    same "$(rows "SELECT total, provisional_reason FROM grades WHERE student_id = '102'")" \
        '100.0|its grading has not ended'

    grade
    same "$(rows 'SELECT student_id, field FROM case_results WHERE rank ORDER BY 1')" \
        '101|1 102|3 103|3'
    same "$(rows 'SELECT count(*) FROM grades WHERE provisional')" 0
}
