#!/usr/bin/env bats
# The emulator against a GPU: tensor cores, textures, graphs, barriers, cuBLAS and -rdc.

load ../helpers
load ../emulator/build

setup_file() {
    export PROGRAMS=$BATS_FILE_TMPDIR
    has_gpu || return 0
    local name builds=()
    nvcc -std=c++17 -O2 -arch=compute_80 -code=compute_80 -o "$PROGRAMS/courses-gpu" \
        "$PROGRAM_SOURCES/../checks/courses.cu" -lcublas &
    builds+=($!)
    nvcc -arch=compute_80 -code=compute_80 -rdc=true --default-stream per-thread -o "$PROGRAMS/linked-gpu" \
        "$PROGRAM_SOURCES"/linked/*.cu &
    builds+=($!)
    build_toolkit
    for name in tensor textures graphs; do
        build_for_both "$name" &
        builds+=($!)
    done
    for name in "${builds[@]}"; do
        wait "$name"
    done
}

setup() {
    need_gpu
}

# agrees PROGRAM [PATTERN]
agrees() {
    outcomes "$PROGRAMS/$1-gpu" "${2-}" >"$PROGRAMS/$1.txt"
    grep -q 'exit 0' "$PROGRAMS/$1.txt"
    outcomes "$PROGRAMS/$1" "${2-}" | diff "$PROGRAMS/$1.txt" -
}

@test "tensor cores give the same on the GPU (<) and in the emulator (>), and round alike on Hopper" {
    local other_rounding=hopper_
    nvidia-smi --query-gpu=compute_cap --format=csv,noheader | grep -qvx 9.0 || other_rounding=
    agrees tensor "$other_rounding"
}

@test "textures and surfaces give the same on the GPU (<) and in the emulator (>)" {
    agrees textures
}

@test "graphs, captures and pools do the same on the GPU (<) and in the emulator (>)" {
    agrees graphs
}

@test "the right programs with barriers, pipelines, wide tiles and cuBLAS hold on the GPU" {
    local names
    mapfile -t names < <("$PROGRAMS/courses-gpu" | awk '$2 == "right" { print $1 }')
    timeout 30 "$PROGRAMS/courses-gpu" "${names[@]}"
}

@test "the program for -rdc prints the same on the GPU" {
    same "$("$PROGRAMS/linked-gpu")" $'first\nsecond\n3140'
}
