#!/usr/bin/env bats
# Tensor cores, textures, graphs and separate compilation in the emulator. gpu/courses.bats runs the
# same programs on a GPU.

load helpers
load emulator/build

setup_file() {
    export PROGRAMS=$BATS_FILE_TMPDIR
    build_emulated tensor && build_emulated textures && build_emulated graphs && build_linked
}

# as_on_the_card PROGRAM: with and without the checks.
as_on_the_card() {
    local checks
    for checks in '' checks; do
        CUGRADE_LISTEN=$checks outcomes "$PROGRAMS/$1" | sed 's/InvalidConfiguration/InvalidValue/' |
            diff "$PROGRAM_SOURCES/h100/$1.txt" -
    done
}

# at FILE MARK: the place of the line that ends in that comment.
at() {
    echo "${1##*/}:$(grep -n "// $2\$" "$PROGRAM_SOURCES/$1" | cut -d: -f1)"
}

@test "mma, wmma and ldmatrix give the layouts and the rounding that an H100 gave" {
    as_on_the_card tensor
}

@test "textures and surfaces give what an H100 gave" {
    as_on_the_card textures
}

@test "graphs, captures, pools and a kernel that waits for the host do what they did on an H100" {
    as_on_the_card graphs
}

@test "a matrix instruction in half a warp, or with an odd stride, is named with its line" {
    run "$PROGRAMS/tensor" emulated_half_a_warp
    contains "$output" "$(at tensor.cu 'the fragment'): thread 0 of block 0 uses a matrix instruction with 16 of"
    run "$PROGRAMS/tensor" emulated_odd_stride
    contains "$output" "with rows 36 bytes apart"
}

@test "a kernel that waits for what nobody will write says so, and does not hang" {
    run timeout 60 "$PROGRAMS/graphs" emulated_host_never_answers
    same "$status" 77
    contains "$output" "keeps waiting for a value that no thread of its grid writes, while the host waits"
}

@test "objects of -rdc share public names and keep private ones, with or without a device link" {
    same "$("$PROGRAMS/linked")" $'first\nsecond\n3140'
    nvcc -arch=compute_80 -code=compute_80 -cudadevrt none -dlink "$PROGRAMS"/{first,second}.o -o "$PROGRAMS/link.o"
    link_emulated device-linked "$PROGRAMS"/{first,second,link,stubs}.o
    same "$("$PROGRAMS/device-linked")" $'first\nsecond\n3140'
}

@test "a fault in a linked program names its own file" {
    run "$PROGRAMS/linked" null
    contains "$output" "kernel other_kernel, $(at linked/second.cu 'the update')"
}

@test "a call that the emulator lacks is named as the program spells it" {
    run "$PROGRAMS/linked" lack
    same "$status" 77
    contains "$output" "the program calls cudaMemcpy3DPeer, which the emulator lacks"
}
