#!/usr/bin/env bats
# The emulator against a GPU: instructions bit for bit, then whole programs, right and wrong.

load ../helpers
load ../emulator/build

setup_file() {
    export PROGRAMS=$BATS_FILE_TMPDIR
    has_gpu || return 0
    build_for_both instructions && build_for_both features && build_for_both mistakes
}

setup() {
    need_gpu
}

@test "integer and IEEE instructions agree with the GPU bit for bit" {
    "$PROGRAMS/instructions-gpu" write "$PROGRAMS/results"
    echo "'saved' is the GPU and 'here' the emulator"
    "$PROGRAMS/instructions" compare "$PROGRAMS/results"
}

@test "correct programs print the same on the GPU (<) and in the emulator (>)" {
    diff <(outcomes "$PROGRAMS/features-gpu") <(outcomes "$PROGRAMS/features")
}

@test "mistakes get the same errors on the GPU (<) and in the emulator (>)" {
    # In some processes that address falls into the card's window for shared or local memory.
    local by_layout='/^far_past_the_end:/s/InvalidAddressSpace/IllegalAddress/'
    diff <(outcomes "$PROGRAMS/mistakes-gpu" | sed "$by_layout") <(outcomes "$PROGRAMS/mistakes")
}
