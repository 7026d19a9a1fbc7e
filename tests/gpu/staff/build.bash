# shellcheck shell=bash
# Sourced, from the project's root, by the tests and the benchmark of the staff solutions.

# Prints nvcc's flag for the first GPU, as the grader chooses it. Fails if there is no GPU.
staff_target() {
    local capability
    capability=$(nvidia-smi --id=0 --query-gpu=compute_cap --format=csv,noheader 2>/dev/null) ||
        return
    capability=${capability/./}
    if [[ $capability == 90 ]]; then
        capability=90a
    fi
    echo "-gencode=arch=compute_$capability,code=sm_$capability"
}

# staff_build TARGET_FLAG SOURCE PROGRAM [TARGET_FLAG SOURCE PROGRAM]...: builds all at once.
staff_build() {
    local pids=() pid status=0
    while (($#)); do
        nvcc -std=c++17 -O2 -lineinfo "$1" -I grader/harness/tester "$2" -o "$3" &
        pids+=($!)
        shift 3
    done
    for pid in "${pids[@]}"; do
        wait "$pid" || status=1
    done
    return "$status"
}
