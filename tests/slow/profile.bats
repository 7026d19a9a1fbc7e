#!/usr/bin/env bats
# Profiles in the call styles that tests/selfcheck.bats leaves out.

load ../helpers
load ../programs

@test "the harness's copies around a device-style call are not counted as the student's" {
    hand_in_leap "$BATS_TEST_TMPDIR/honest" honest
    run cugrade profile --course "$ROOT/tests/course" --assignment leap --backend emulator \
        --src "$BATS_TEST_TMPDIR/honest"
    same "$status" 0
    contains "$output" "1 launch of 1 kernel; 0 bytes to the device in 0 copies, 0 bytes back in 0 copies"
}

@test "a whole program is profiled by the lines of its own source" {
    run cugrade profile --assignment sort-program --backend emulator \
        --src "$ROOT"/submissions/examples/sort-program/*Bitonic
    same "$status" 0
    [[ $output =~ hw3_cuda.cu:[0-9]+\ [-0-9%.\ ]+[a-z] ]]
    contains "$output" "The changes most worth making"
}
