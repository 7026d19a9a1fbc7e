#!/usr/bin/env bats
# The staff solutions against oracles and sanitizers. SEED=N sweeps other shapes.

load staff/target

# build TARGET_FLAG PROBLEM PROGRAM
build() {
    nvcc -std=c++17 -O2 -lineinfo "$1" -I "$BATS_TEST_DIRNAME/../../grader/harness/tester" \
        "$BATS_TEST_DIRNAME/staff/$2_sweep.cu" -o "$BATS_FILE_TMPDIR/$3"
}

setup_file() {
    local target builds=() pid
    target=$(staff_target) || return 0
    build "$target" kth kth &
    builds+=($!)
    if [[ $target == *sm_90a ]]; then
        build -arch=sm_90 attention attention_mma &
        builds+=($!)
    fi
    build "$target" attention attention
    for pid in "${builds[@]}"; do
        wait "$pid"
    done
}

setup() {
    [ -x "$BATS_FILE_TMPDIR/kth" ] || skip "there is no GPU"
}

# sanitize TOOL PROGRAM COUNT
sanitize() {
    command -v compute-sanitizer >/dev/null || skip "compute-sanitizer is not installed"
    run compute-sanitizer --tool "$1" --error-exitcode 1 --kernel-name-exclude kns=oracle \
        "$BATS_FILE_TMPDIR/$2" "${SEED:-1}" "$3"
    echo "$output"
    [[ $output != *"Device not supported"* ]] || skip "compute-sanitizer cannot use this GPU"
    [ "$status" -eq 0 ]
}

@test "staff kth is exact at random sizes and patterns" {
    "$BATS_FILE_TMPDIR/kth" "${SEED:-1}" 60
}

@test "staff attention matches float64 at random shapes and scales" {
    "$BATS_FILE_TMPDIR/attention" "${SEED:-1}" 240
}

@test "staff attention is as accurate without Hopper's own instructions" {
    [ -x "$BATS_FILE_TMPDIR/attention_mma" ] || skip "this GPU's own build has none"
    "$BATS_FILE_TMPDIR/attention_mma" "${SEED:-1}" 60
}

@test "staff kth stays inside its memory" {
    sanitize memcheck kth 5
}

@test "staff kth has no race in shared memory" {
    sanitize racecheck kth 0
}

@test "staff attention stays inside its memory" {
    sanitize memcheck attention 0
}

@test "staff attention has no race in shared memory" {
    sanitize racecheck attention 0
}
