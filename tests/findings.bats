#!/usr/bin/env bats
# Races and the like become findings, whichever backend gives the verdicts.

load helpers
# shellcheck source=tests/mock-gpu/class.bash
source "$ROOT/tests/mock-gpu/class.bash"

setup_file() {
    export CLASS=$BATS_FILE_TMPDIR/class
    mkdir -p "$CLASS/drop"
    cd "$CLASS" && mock_course || return
    sed -i '/^checks/d' cases/twice/assignment.ini
    printf '%s\n' '[deductions]' 'race = 5' >>cases/twice/assignment.ini
    # Every case passes, for all three mistakes.
    cat >drop/1-Sample.cu <<'CU'
__global__ void double_each(int *values, const int *never_written, int n)
{
    __shared__ int last;
    last = threadIdx.x;
    values[threadIdx.x] *= 2;
    if (values[threadIdx.x == 0 ? n : threadIdx.x] == -1)
        values[threadIdx.x] = 0;
    if (never_written[0] == -1)
        values[threadIdx.x] = *(volatile int *)&last;
}

void twice(const int *in, int *out, int n)
{
    int *values, *spare;
    cudaMalloc(&values, n * sizeof(int));
    cudaMalloc(&spare, sizeof(int));
    cudaMemcpy(values, in, n * sizeof(int), cudaMemcpyHostToDevice);
    // before the launch
    double_each<<<1, n>>>(values, spare, n);
    cudaMemcpy(out, values, n * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(values);
    cudaFree(spare);
}
CU
    mock_machine machine 1
    grade >log
    mock_machine_remove
}

setup() {
    class_enter
}

teardown() {
    class_leave
}

found() {
    sql "${1:-results}" "SELECT rule, severity, detail FROM findings WHERE problem = 'twice' ORDER BY 1"
}

@test "a grading on a GPU names each mistake with its line, and charges only what is priced" {
    run found "$CLASS/results"
    same "${#lines[@]}" 3
    contains "${lines[0]}" 'out_of_bounds|deduction|On few, kernel double_each, kernels.cu:6:'
    contains "${lines[1]}" 'race|deduction|On few, kernel double_each, kernels.cu:4:'
    contains "${lines[2]}" 'uninitialised|deduction|On few, kernel double_each, kernels.cu:8:'
    same "$(sql "$CLASS/results" 'SELECT cases_passed, total FROM grades')" '3|95.0'
    lacks "$(cat "$CLASS/log")" 'no rule of'
}

@test "the emulator as the backend finds the same" {
    grade --backend emulator >log
    same "$(found)" "$(found "$CLASS/results")"
}

@test "many other mistakes do not crowd a priced one out" {
    sed -i "s|// before the launch|$(printf 'cudaFree(values + %s);\\n' {1..20})|" drop/1-Sample.cu
    grade --backend emulator >log
    contains "$(found)" 'race|deduction'
}

@test "a problem may allow one of them" {
    sed -i '/^bonus/a allow = race' cases/twice/assignment.ini
    grade >log
    same "$(found | cut -d '|' -f 1 | xargs)" 'out_of_bounds uninitialised'
}

# bats test_tags=long
@test "ten gradings, each with a new secret, find the same" {
    for _ in {1..10}; do
        find results -mindepth 1 -maxdepth 1 ! -name cache -exec rm -r {} +
        grade >log
        same "$(found)" "$(found "$CLASS/results")"
    done
}

# bats test_tags=long
@test "selfcheck on a GPU says the same" {
    run cugrade selfcheck --assignment twice --backend gpu --src drop/1-Sample.cu
    contains "$output" 'race: kernel double_each, 1-Sample.cu:4:'
    contains "$output" 'Warning: twice could cost a deduction (uninitialised).'
}

# bats test_tags=long
@test "what builds only for a GPU is graded without the checks, and selfcheck says so" {
    printf '%s\n' '#ifdef CUGRADE_EMULATOR' '#error only for a card' '#endif' >>drop/1-Sample.cu
    grade >log
    same "$(found)$(sql results 'SELECT total FROM grades')" 100.0
    run cugrade selfcheck --assignment twice --backend gpu --src drop/1-Sample.cu
    contains "$output" 'The checks for races did not run'
}
