#!/usr/bin/env bats
# The link stubs for CUDA calls that the emulator lacks, in a solution that is a function.
# sort-program.bats has the same for a whole program.

load helpers
load mock-gpu/machine

# student ID CONDITION FUNCTION...: a right solution that first calls those functions, if CONDITION.
student() {
    {
        printf 'extern "C" int %s();\n' "${@:3}"
        echo "#define FIRST if ($2) { $(printf '%s(); ' "${@:3}") }"
        cat reference/twice/staff/kernels.cu
    } >"drop/$1-Sample.cu"
}

setup_file() {
    export RESULTS=$BATS_FILE_TMPDIR/results
    cd "$BATS_FILE_TMPDIR" && mkdir drop || return
    mock_course
    student 1 'n > 100' cudaNovelty __cudaNovelty cuNovelty cublasLtNovelty curandNovelty nvrtcNovelty
    student 2 'n > 100' cubeRoot
    cugrade grade --assignment twice --submissions drop --results results --backend emulator
}

# outcome ID CASE
outcome() {
    sql "$RESULTS" "SELECT verdict, detail FROM case_results WHERE student_id = '$1' AND case_name = '$2'"
}

@test "calls that the emulator lacks link, and only a case that reaches one needs a GPU" {
    same "$(outcome 1 few)" 'passed|'
    contains "$(outcome 1 many)" 'needs_gpu|'
    contains "$(outcome 1 many)" 'calls cudaNovelty'
}

@test "a missing function that is not CUDA's gets no stub" {
    contains "$(outcome 2 few)" 'not_built|'
}
