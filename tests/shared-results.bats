#!/usr/bin/env bats
# Several members of staff work on one folder of results, in turn and at the same time.

load helpers
# shellcheck source=tests/mock-gpu/class.bash
source "$ROOT/tests/mock-gpu/class.bash"

setup_file() {
    class_prepare "$BATS_FILE_TMPDIR/class" Good Crash Wrong
}

setup() {
    # Not the test's own folder, which other users may not be able to reach.
    COURSE=$(mktemp -d)
    cd "$COURSE" || return
    class_copy
    mock_machine machine 1
}

teardown() {
    class_leave
    rm -rf "$COURSE"
}

# staff COMMAND ARGUMENT...
staff() {
    cugrade "$1" --assignment twice --results results "${@:2}"
}

totals() {
    sql results 'SELECT student_id, total FROM grades ORDER BY 1' | paste -sd ' '
}

STAFF_GROUP=61000

# as_ta UID COMMAND...: runs that as a user with no privileges, in the staff's group.
as_ta() {
    (umask 002 && setpriv --reuid "$1" --regid "$STAFF_GROUP" --clear-groups "${@:2}")
}

# adjust_as UID ID POINTS
adjust_as() {
    as_ta "$1" "$BUILD/cugrade" adjust --cache "$BUILD/cache" --assignment twice --results results \
        "$2" --points "$3" --reason "from $1"
}

# bats test_tags=long
@test "two TAs of one group can each grade and adjust in turn" {
    ((EUID == 0)) || skip 'needs root, to act as two users'
    as_ta 61001 ls "$BUILD"/cache/problems/* >/dev/null || skip 'other users cannot read the build'
    as_ta 61001 bwrap --unshare-all --ro-bind / / true || skip 'other users cannot have a sandbox'
    rm -r results drop/*
    chgrp -R "$STAFF_GROUP" .
    chmod -R g+rwX .

    mock_student drop 101 Good
    as_ta 61001 "${GRADE[@]}" --no-timing
    adjust_as 61002 101 -1
    mock_student drop 102 Crash
    as_ta 61002 "${GRADE[@]}" --no-timing
    adjust_as 61001 102 2
    mock_student drop 103 Wrong
    as_ta 61001 "${GRADE[@]}" --no-timing
    adjust_as 61002 102 4

    contains "$(cat results/feedback/102.html)" 'from 61002'
    contains "$(cat results/grades.csv)" 72.67
    same "$(totals)" '101|99.0 102|72.67 103|66.67'
    same "$(find results -type f -printf '%U\n' | sort -u | xargs)" '61001 61002'
    same "$(find results/{grades.db,secret,uploads} -maxdepth 0 -perm /o=rwx)" ''
}

# style_mark POINTS OPTION...: imports that mark for student 101.
style_mark() {
    printf '%s\n' id,label,points "101,style,$1" >marks.csv
    staff marks marks.csv "${@:2}"
}

@test "a mark that replaces a colleague's is shown with the old one and who gave it" {
    rm drop/10[23]-*
    grade
    style_mark 4 --by sample-ta
    run style_mark 4.5 --by other-ta
    same "$status" 0
    contains "$output" 'which sample-ta gave: 4 -> 4.5'
    contains "$output" '104.00 provisional -> 104.50 provisional'
    same "$(sql results 'SELECT label, points, decided_by FROM marks')" 'style|4.5|other-ta'
}

@test "a mark above its maximum is refused, and the earlier one is what is exported" {
    rm drop/10[23]-*
    grade
    style_mark 4.5
    run style_mark 45 --max 5
    same "$status" 2
    contains "$output" marks.csv:2

    printf '%s\n' '[marks]' 'style = 5' >>cases/twice/assignment.ini
    run style_mark 45
    same "$status" 2
    contains "$output" marks.csv:2
    same "$(totals)" '101|104.5'
    contains "$(cat results/grades.csv)" ,104.5,
}

# Returns when 101 has a result, and a grading waits for the GPU to try 102's crash again.
hold_a_grading() {
    mkdir later
    mv drop/10[23]-* later
    grade
    mv later/* drop/
    echo 100 >machine/busy-0
    grade_behind log --jobs 1
    await grep -q 'Another program is using the GPU' log
}

let_it_end() {
    same "$(pending)" 2
    rm machine/busy-0
    wait "$GRADER"
}

# meanwhile COMMAND ARGUMENT...: a staff command, which fails if it waits for the grading.
meanwhile() {
    timeout 60 "$BUILD/cugrade" "$1" --cache "$BUILD/cache" --assignment twice \
        --results results "${@:2}"
}

@test "what staff decide during a grading counts at once, and stands when it ends" {
    hold_a_grading
    meanwhile adjust 101 --points -5 --reason 'no comments'
    same "$(totals)" '101|95.0 102| 103|'
    contains "$(cat results/feedback/101.html)" 'no comments'
    printf '%s\n' id,points 102,3 >marks.csv
    meanwhile marks marks.csv
    meanwhile excuse 103 --reason ill
    printf '%s\n' id,name {101,103,104},Sample '102,Sample Bo' >roster.csv
    meanwhile roster roster.csv

    let_it_end
    same "$(totals)" '101|95.0 102|69.67 103| 104|0.0'
    same "$(sql results 'SELECT student_id FROM excused')" 103
    contains "$(grep '^102,' results/grades.csv)" 'Sample Bo'
    contains "$(grep '^102,' results/grades.csv)" 69.67
}

# bats test_tags=long
@test "a change of policy during a grading counts at once, and stands when it ends" {
    hold_a_grading
    sed -i 's/^points = 100/points = 60/' cases/twice/assignment.ini
    printf '%s\n' '[deductions]' 'archive_format = 2' >>cases/twice/assignment.ini
    meanwhile score
    same "$(totals)" '101|58.0 102| 103|'

    let_it_end
    same "$(totals)" '101|58.0 102|38.0 103|38.0'
    contains "$(grep '^102,' results/grades.csv)" ,38,
}
