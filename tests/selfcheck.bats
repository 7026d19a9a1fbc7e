#!/usr/bin/env bats
# What selfcheck and profile tell a student who has no GPU.

load helpers

setup_file() {
    export WORK=$BATS_FILE_TMPDIR/course
    cp -R "$ROOT/tests/mock-gpu/course" "$WORK"
    printf '%s\n' '[limits]' 'emulator_instructions = 100000' >>"$WORK/cases/twice/assignment.ini"
    printf '[twice/%s]\nn = %s\n' one 1 some 64 more 128 most 256 >"$WORK/cases/twice/public.ini"
    printf '%s\n' '[twice/large]' 'n = 1024' 'timed = yes' >>"$WORK/cases/twice/public.ini"
    cat >"$WORK/inf.cu" <<'CU'
#include <cstdio>

__global__ void reverse_twice(int *values, int n)
{
    __shared__ int tile[1024];
    tile[n - 1 - threadIdx.x] = values[n - 1 - threadIdx.x];
    values[threadIdx.x] = 2 * tile[threadIdx.x];
    if (threadIdx.x == 0)
        printf("the kernel has %d threads\n", n);
}

void twice(const int *in, int *out, int n)
{
    int *values;
    cudaMalloc(&values, n * sizeof(int));
    cudaMemcpy(values, in, n * sizeof(int), cudaMemcpyHostToDevice);
    reverse_twice<<<1, n>>>(values, n);
    cudaMemcpy(out, values, n * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(values);
}
CU
    sed '6s/$/ __syncthreads();/' "$WORK/inf.cu" >"$WORK/mended.cu"
}

# student COMMAND FILE OPTION...
student() {
    run cugrade "$1" --course "$WORK" --assignment twice --backend emulator --src "$WORK/$2" "${@:3}"
}

@test "a race is told once, with its cure and the lines of the student's own file" {
    student selfcheck inf.cu
    same "$status $(grep -c ': wrong_answer$' <<<"$output")" "1 1"
    contains "$output" "Likewise in 2 more cases: more, most"
    same "$(grep -c 'race: .*inf.cu:[67].*inf.cu:[67]' <<<"$output")" 1
    contains "$output" "__syncthreads"
    lacks "$output" kernels.cu
    same "${lines[-1]}" "1 passed, 3 failed, 1 could not be checked (provisional: emulated)"
}

@test "VERBOSE shows every case, and no emulated time" {
    student selfcheck inf.cu --verbose
    same "$(grep -c '^twice/' <<<"$output")" 5
    lacks "$output" " ms"
}

@test "CASE shows what a passing case prints, and runs a large one past the instruction limit" {
    student selfcheck mended.cu --case '*/large'
    contains "$output" "| the kernel has 1024 threads"
    lacks "$output" " ms"
    same "$status ${lines[-1]}" "0 1 passed, 0 failed, 0 could not be checked (provisional: emulated)"
}

@test "profile falls back on the largest small case if the timed one is too long" {
    student profile mended.cu
    same "$status" 0
    contains "$output" $'twice/large (n=1024):\nThe emulator gave up'
    contains "$output" $'twice/most (n=256):\n1 launch of 1 kernel; 1024 bytes to the device in 1 copy'
    [[ $output =~ mended.cu:7\ .*'values[threadIdx.x] = 2 *' ]]
    contains "$output" "1. Give reverse_twice more threads"
}
