# shellcheck shell=bash
# For the tests and the benchmark of the staff solutions.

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
