#!/usr/bin/env bats
# A student's commands on a GPU, with NVIDIA's own tools.

load ../helpers
load ../programs

setup() {
    need_gpu
}

@test "selfcheck shows times and their split, and the sanitizer finds nothing in a sound solution" {
    command -v compute-sanitizer || skip "needs compute-sanitizer"
    hand_in "$BATS_TEST_TMPDIR/sound" honest honest
    run cugrade selfcheck --course "$ROOT/tests/course" --assignment rules --backend gpu \
        --src "$BATS_TEST_TMPDIR/sound" --sanitize
    same "$status $(grep -c ': clean$' <<<"$output")" "0 4"
    contains "$output" " ms in 32 launches, copies "
}

@test "the sanitizer names a write out of bounds that the cases let pass" {
    command -v compute-sanitizer || skip "needs compute-sanitizer"
    hand_in "$BATS_TEST_TMPDIR/sloppy" overruns honest
    run cugrade selfcheck --course "$ROOT/tests/course" --assignment rules --backend gpu \
        --src "$BATS_TEST_TMPDIR/sloppy" --sanitize
    same "$status" 1
    contains "$output" "Invalid __global__ write"
    contains "$output" " 0 failed"
}

@test "profile runs Nsight Compute on the timed cases" {
    command -v ncu || skip "needs ncu"
    hand_in "$BATS_TEST_TMPDIR/sound" honest honest
    run cugrade profile --course "$ROOT/tests/course" --assignment rules --backend gpu \
        --src "$BATS_TEST_TMPDIR/sound"
    contains "$output" "countAtLeast"
    contains "$output" "Speed Of Light"
    same "$status" 0
}
