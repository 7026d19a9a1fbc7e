#!/usr/bin/env bats
# Every weakness in tests/traps/, planted in a correct solution and judged on a GPU.

load ../helpers
load ../verdicts

setup_file() {
    export CLASS=$BATS_FILE_TMPDIR/class RESULTS=$BATS_FILE_TMPDIR/results
    has_gpu || return 0
    plant_traps "$CLASS"
    grade_class "$CLASS" "$RESULTS" gpu
}

setup() {
    need_gpu
}

@test "the naive float32 solution passes every case" {
    no_output as_expected "$RESULTS" "$CLASS"/*-none+none
}

@test "each planted weakness fails its own cases and no others" {
    no_output as_expected "$RESULTS" "$CLASS"/*
}
