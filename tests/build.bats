#!/usr/bin/env bats
# An assignment's own flags, sources, headers and rules. tests/slow/build.bats has what takes a
# second grading, and tests/unit/build_settings_test.c what takes none.

load helpers
load own-build

setup_file() {
    copy_own_course "$BATS_FILE_TMPDIR/course"
    local starter=$COURSE/class/3-Starter
    mkdir -p "$starter/src" "$starter/my work"
    sed 's/$/\r/' "$COURSE/kernels/own/src/kernels.cu" >"$starter/src/kernels.cu"
    cp "$COURSE/class/2-Library/src/kernels.cu" "$starter/my work"
    mv "$COURSE"/class/1-Features/src/distance.{cu,CU}
    grade_own
}

# Changes the assignment in a copy of the course: edit FILE SED_SCRIPT
edit() {
    [[ $COURSE == "$BATS_TEST_TMPDIR"/* ]] || copy_own_course "$BATS_TEST_TMPDIR/course"
    sed -i "$2" "$COURSE/$1"
}

@test "device lambdas, OpenMP, several sources and -rdc build, with the assignment's own header" {
    same "$(verdicts_of 1)" "passed 4"
    same "$(findings_of 1)" ""
    same "$(sql "$RESULTS" "SELECT group_concat(DISTINCT build_log) FROM runs")" ""
}

@test "the staff and the check for copies get every source, and no header of the assignment's" {
    own sources --output "$BATS_TEST_TMPDIR/sources"
    local code
    code=$(<"$BATS_TEST_TMPDIR/sources/submissions/1.cpp")
    contains "$code" "void vectorAdd("
    contains "$code" "void pointDistances("
    contains "$code" "omp parallel"
    contains "$code" "void each("
    lacks "$code" "#error"
}

@test "cuBLAS links and is no violation in the problem that allows it, and is one in the other" {
    same "$(verdicts_of 2)" "passed 4"
    same "$(findings_of 2)" "distance|library|violation"
    same "$(sql "$RESULTS" "SELECT total FROM grades WHERE student_id = '2'")" 50.0
}

@test "the untouched starter is named, and so is the work that lies elsewhere in the archive" {
    local words="What was built, src/kernels.cu, is the untouched starter. The archive also holds \
my work/kernels.cu, which was not built."
    same "$(findings_of 3)" "|starter|review"
    contains "$(<"$RESULTS/feedback/3.html")" "$words"
    contains "$(own findings)" "$words"
}

@test "a flag that nvcc does not know is named, and leaves new work pending" {
    edit cases/own/assignment.ini 's/^flags = /&--fastest /'
    cp -R "$COURSE/class/2-Library" "$COURSE/class/4-Late"
    run grade_own
    ((status != 0))
    contains "$output" "the flags of [build] do not work"
    contains "$output" "Unknown option '--fastest'"
    same "$(sql "$RESULTS" "SELECT status, total FROM grades WHERE student_id = '4'")" "pending|"
    same "$(sql "$RESULTS" "SELECT count(*) FROM runs WHERE status <> 'graded'")" 0
}

@test "a header of the assignment's that does not compile is named, and blames no student" {
    edit cases/own/assignment.ini '/^flags/d'
    edit kernels/own/tester/utils.h '1i#include "lost.h"'
    run grade_own
    ((status != 0))
    contains "$output" "kernels/own/tester/utils.h' does not compile by itself"
    contains "$output" "lost.h"
    same "$(sql "$RESULTS" "SELECT count(*) FROM runs WHERE status <> 'graded'")" 0
}

@test "an edited flag or header gives every case a version that is ranked apart" {
    edit cases/own/assignment.ini 's/BLOCK=128/BLOCK=64/'
    own score
    edit kernels/own/tester/utils.h 's/exit(3)/exit(4)/'
    own score
    same "$(sql "$RESULTS" "SELECT count(DISTINCT cases_version), count(DISTINCT version)
                            FROM case_versions WHERE problem = 'distance' AND name = 'random'")" "3|3"
}

@test "a rule that does not exist is refused with its line" {
    edit cases/own/assignment.ini 's/^allow = .*/allow = cuBLAS, libraries/'
    run own score
    same "$status" 2
    contains "$output" "assignment.ini:9: allow has 'libraries', which is neither a rule (not_on_gpu"
}

@test "a patch of a new name is one more source, and replaces none" {
    copy_own_course "$BATS_TEST_TMPDIR/course"
    echo '// More.' >"$COURSE/more.cu"
    own patch 1 more.cu --reason 'a file that was left out'
    own unpack "$(find "$RESULTS/uploads" -type f -newer "$COURSE/more.cu")" unpacked --name copy.tar
    same "$(cd "$COURSE/unpacked" && find . -path '*/src/*' -printf '%f\n' | sort | xargs)" \
        "add.cu blocks.cpp distance.CU more.cu"
}

@test "every example of [build] on its page is read without complaint" {
    local flags
    while read -r flags; do
        edit cases/own/assignment.ini "s|^flags = .*|flags = $flags|"
        own handout --output handout.tar.gz
        tar -xOf "$COURSE/handout.tar.gz" own/cugrade/cases/own/assignment.ini |
            grep -qxF "flags = $flags"
    done < <(sed -n 's/^flags = //p' "$ROOT/docs/build.md")
    [[ -e $COURSE/handout.tar.gz ]]
}

@test "later commands work on the assignment that the course was started with" {
    cugrade init "$BATS_TEST_TMPDIR/c" --assignment warmup
    cd "$BATS_TEST_TMPDIR/c"
    run cugrade findings
    contains "$output" results/warmup
    contains "$(cugrade handout)" warmup-handout.tar.gz
    sed -i 's/^ASSIGNMENT .*/ASSIGNMENT := poly # this week\r/' Makefile
    contains "$(cugrade handout)" poly-handout.tar.gz
    contains "$(cugrade handout --assignment warmup)" warmup-handout.tar.gz
}
