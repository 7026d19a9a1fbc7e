#!/usr/bin/env bats
# The whole library in the emulator. tests/gpu/library.bats has the cases that are too large for it.

load ../helpers
load ../library/course

@test "an assignment of every problem validates, and no check accuses a staff solution" {
    cd "$BATS_TEST_TMPDIR"
    # shellcheck disable=SC2046 # names have no spaces
    compose . all $(library_problems)
    run cugrade validate --assignment all --backend emulator
    contains "$output" "all is valid, with 1 sample"
    lacks "$output" "a check reports"
}

@test "each trap that a text states fails a hidden case" {
    same "$(uncaught_traps emulator "$BATS_TEST_TMPDIR" 2>&1)" ""
}
