#!/usr/bin/env bats
# An assignment's own build and rules, and attention in half, on a GPU.

load ../helpers
load ../own-build

setup_file() {
    export TEST_BACKEND=gpu HALF=$BATS_FILE_TMPDIR/half
    has_gpu || return 0
    half_selfcheck "$ROOT/reference/attention/staff" >"$HALF" 2>&1 &
    local checking=$!
    copy_own_course "$BATS_FILE_TMPDIR/course"
    grade_own
    wait "$checking" || true
}

setup() {
    need_gpu
}

@test "device lambdas, OpenMP, several sources and -rdc build and run" {
    same "$(verdicts_of 1)" "passed 4"
    same "$(findings_of 1)" ""
}

@test "cuBLAS is a violation only in the problem that does not allow it" {
    same "$(verdicts_of 2)" "passed 4"
    same "$(findings_of 2)" "distance|library|violation"
}

@test "the staff's attention passes in half" {
    contains "$(<"$HALF")" "5 passed, 0 failed, 0 could not be checked"
}
