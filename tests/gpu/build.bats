#!/usr/bin/env bats
# An assignment's own build and rules, and attention in half, on a GPU.

load ../helpers
load ../own-build

# Compiling takes most of the time, so the three are checked side by side.
setup_file() {
    export TEST_BACKEND=gpu SAID=$BATS_FILE_TMPDIR
    has_gpu || return 0
    local sample checks=()
    copy_own_course "$BATS_FILE_TMPDIR/course"
    for sample in 1-Features 2-Library; do
        own selfcheck --backend gpu --src "class/$sample" >"$SAID/$sample" 2>&1 &
        checks+=($!)
    done
    half_selfcheck "$ROOT/reference/attention/staff" >"$SAID/half" 2>&1 || true
    wait "${checks[@]}" || true
}

setup() {
    need_gpu
}

@test "device lambdas, OpenMP, several sources and -rdc build and run" {
    contains "$(<"$SAID/1-Features")" "2 passed, 0 failed, 0 could not be checked"
    lacks "$(<"$SAID/1-Features")" warning
}

@test "cuBLAS is a violation only in the problem that does not allow it" {
    contains "$(<"$SAID/2-Library")" "2 passed, 0 failed"
    same "$(grep -c '(library)' "$SAID/2-Library")" 1
    contains "$(grep '(library)' "$SAID/2-Library")" distance
    contains "$(grep '(library)' "$SAID/2-Library")" iolation
}

@test "the staff's attention passes in half" {
    contains "$(<"$SAID/half")" "5 passed, 0 failed, 0 could not be checked"
}
