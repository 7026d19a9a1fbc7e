#!/usr/bin/env bats
# A grading on a GPU names a race, whether or not the card lets it pass.

load ../helpers
load ../programs

@test "a missing barrier is named with its lines in each of ten gradings" {
    need_gpu
    cd "$BATS_TEST_TMPDIR"
    hand_in class/1-Sample racy honest
    mkdir cache
    for _ in {1..10}; do
        rm -rf results && mkdir results && ln -s ../cache results
        BACKEND=gpu grade_for rules class results --no-timing
        run sql results "SELECT detail FROM findings WHERE rule = 'race'"
        contains "$output" "kernels.cu:7"
        contains "$output" "kernels.cu:10"
    done
}
