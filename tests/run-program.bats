#!/usr/bin/env bats
# cugrade run, make and nvcc: any CUDA program under the emulator's checks.

load helpers

setup_file() {
    export WORK="$BATS_FILE_TMPDIR/Li's work"
    cp -R "$ROOT/tests/own-makefile" "$WORK"
    cugrade make -s -C "$WORK" NVCC="$(command -v nvcc)"
}

setup() {
    cd "$WORK" || return
}

@test "run builds several files, passes on flags, arguments and input, and exits as the program does" {
    printf '\xef\xbb\xbf' | cat - main.cu | sed 's/$/\r/' >'from windows.cu'
    run cugrade run 'from windows.cu' twice.cu custom.c --flags '-rdc=true -G -dlto -DSTATUS=7' -- --count 'a b' <<<21
    same "$status $output" "7 42 a b"
}

@test "a Makefile may call nvcc by its full path, link separately, and name cuBLAS and its own library" {
    run ./twice right <<<4
    same "$status $output" "0 8 right"
}

@test "a mistake that a GPU would let pass is named with its line, and fails the program" {
    run cugrade run twice -- overrun <<<4
    same "$status" 1
    contains "$output" "main.cu:$(grep -n 'values\[threadIdx.x\] =' main.cu | cut -d: -f1)"
    contains "$output" "out of bounds"
    contains "$output" "8 overrun"
}

@test "a program that dies is said to, and one that does not compile gets the compiler's words" {
    run cugrade run twice -- abort <<<4
    same "$status" 134
    contains "$output" "the program was ended by signal 6"
    echo '#error not yet' >typo.cu
    run cugrade run typo.cu
    ((status != 0))
    contains "$output" "typo.cu:1:2: error: #error not yet"
}

@test "what cannot be run is refused, with what to do" {
    run cugrade run main.cu 100
    same "$status" 2
    contains "$output" "arguments go after --"
    run cugrade run .
    contains "$output" 'cugrade make'
    run cugrade run /bin/true
    contains "$output" "was not built for the emulator"
    iconv -t UTF-16 main.cu >wide.cu
    run cugrade run wide.cu
    contains "$output" "save it as UTF-8"
}
