#!/usr/bin/env bats
# The emulator by itself. gpu/instructions.bats runs the same programs on a GPU too.

load helpers
load emulator/build

setup_file() {
    export PROGRAMS=$BATS_FILE_TMPDIR
    build_emulated instructions && build_emulated features && build_emulated mistakes
}

# holds MODE...: correct programs check themselves, and draw no report.
holds() {
    local mode
    for mode; do
        run timeout 60 "$PROGRAMS/features" "$mode"
        same "$mode: $status $output" "$mode: 0 "
    done
}

mistake() {
    run timeout 60 "$PROGRAMS/mistakes" "$1"
}

# at MARK: the place of the line of mistakes.cu that ends in that comment.
at() {
    echo "mistakes.cu:$(grep -n "// $1\$" "$PROGRAM_SOURCES/mistakes.cu" | cut -d: -f1)"
}

@test "every instruction form runs, and the vector handlers agree with the scalar definitions" {
    cc -I"$GRADER_SOURCES" -c "$PROGRAM_SOURCES/no_shortcuts.c" -o "$PROGRAMS/no_shortcuts.o"
    link_emulated scalar "$PROGRAMS"/{instructions,no_shortcuts}.o -Wl,--wrap=vector_shortcut
    "$PROGRAMS/scalar" write "$PROGRAMS/results" >"$PROGRAMS/listed"
    grep -qx fma.rm.f32 "$PROGRAMS/listed"
    "$PROGRAMS/instructions" compare "$PROGRAMS/results"
}

@test "grids of three dimensions run every thread once, on one core or several" {
    holds grids
    taskset -c "$(taskset -cp $$ | grep -o '[0-9]*$')" "$PROGRAMS/features" grids
}

@test "barriers do not wait for threads that have exited, or that they do not count" {
    holds early_exit named_barriers
}

@test "diverged lanes meet at shuffles, and run together again after a loop" {
    holds divergence reconvergence tiles
}

@test "threads may wait for others of their warp, their block and their grid" {
    holds spin_locks grid_barrier
}

@test "device functions recurse, take structs and are called through pointers" {
    holds functions
}

@test "constant, local, managed and heap memory hold their values" {
    holds memory_spaces device_malloc fresh_memory streams
}

@test "the math library is as accurate as on a GPU" {
    holds math_library
}

@test "a kernel's printf reaches standard output" {
    same "$("$PROGRAMS/features" device_printf)" "-7  3.14 text x 10000000000 0   | 100%"
}

@test "an access far out of bounds names kernel, line and thread, and its error sticks" {
    mistake far_past_the_end
    contains "$output" \
        "fault: kernel store_at<int>, $(at 'the store'): thread (5,1) of block 2 writes 4 bytes out of bounds"
    contains "$output" "cudaDeviceSynchronize(): cudaErrorIllegalAddress"
    contains "$output" "cudaFree(nullptr): cudaErrorIllegalAddress"
}

@test "each kind of bad address is called by its name" {
    local mode words
    while read -r mode words; do
        mistake "$mode"
        contains "$output" "$words"
        contains "$output" "cudaErrorIllegalAddress"
    done <<<"null_pointer through a null pointer
emulated_freed in a freed one
emulated_host_pointer a host pointer
far_past_shared at byte 8000 of the block's shared memory of 1000 bytes
far_past_local of the thread's local arrays of 256 bytes
inlined_atomic $(at 'the atomic'): thread 0"
}

@test "an overrun that a GPU lets pass is a warning, and the program goes on" {
    for mode in just_past_{the_end,shared,local}; do
        mistake "$mode"
        [[ $output == "emulator: warning: "*"out of bounds"* ]]
        lacks "$output" cudaError
    done
}

@test "a misaligned access and a failed assertion get their own errors" {
    mistake misaligned
    contains "$output" "writes 4 bytes at a misaligned address"
    contains "$output" cudaErrorMisalignedAddress
    mistake assertion
    contains "$output" "thread 7 of block 0 fails the assertion \`threadIdx.x < limit\`"
    contains "$output" cudaErrorAssert
}

@test "a barrier that can never complete names both places" {
    mistake emulated_deadlock
    contains "$output" "$(at 'the shuffle'): thread 0 of block 0 waits at a warp-wide barrier"
    contains "$output" "can never complete: thread 16 waits at $(at 'the barrier')"
}

@test "a device pointer used on the host is explained, and crashes as with a GPU" {
    mistake device_pointer_on_host
    contains "$output" "host code uses a device pointer, to byte 12 of an allocation of 400 bytes"
    same "$status" 139
    mistake emulated_device_pointer_deleted
    contains "$output" "release it with cudaFree"
}

@test "launches past a limit and bad calls get CUDA's errors" {
    local rename=''
    nvcc --version | grep -q 'release 1[12]' && rename='s/InvalidConfiguration/InvalidValue/'
    for mode in launch_limits bad_calls; do
        "$PROGRAMS/mistakes" "$mode" 2>/dev/null
    done | sed "$rename" | diff - "$PROGRAM_SOURCES/errors.txt"
    mistake launch_limits
    contains "$output" "kernel insist is not launched with <<<(1,1,1), (1025,1,1), 0>>>"
}

@test "an unknown instruction needs a GPU only when a thread reaches it" {
    mistake emulated_lack
    same "$status" 77
    contains "$output" "reaches the instruction 'vmax4"
    same "$(grep -c 'cudaDeviceSynchronize(): cudaSuccess' <<<"$output")" 1
}

@test "the budget starts afresh when it is set, and spending it needs a GPU" {
    mistake emulated_budget
    same "$status" 77
    contains "$output" "instruction limit, 3000000 over all threads"
    same "$(grep -c cudaSuccess <<<"$output")" 3
}

@test "more memory than the emulator has, but a card might, needs a GPU" {
    mistake emulated_too_large
    same "$status" 77
    contains "$output" "asks for 8589934592 bytes"
}
