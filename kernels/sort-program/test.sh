#!/bin/sh
# Walks through what grading does, on 10,000 random values: build, run, pack and unpack. Running
# needs a GPU. `make selfcheck` checks more, and also without one.

project=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d) || exit
trap 'rm -rf "$work"' EXIT

step() {
    if ! "$1"; then
        echo '>>>>>>>>>> failed <<<<<<<<<<'
        exit 1
    fi
    echo ">>>>>>>>>> succeed: \"$1\" <<<<<<<<<<"
}

# A file's length, and then its values, one a line.
numbers() {
    od -An -v -t u4 -w4 "$1" | tr -d ' '
}

build() {
    cd "$project/sources" && make clean && make all
}

run() {
    { printf '\020\047\000\000' && head -c 40000 /dev/urandom; } >data.bin
    { echo 10000 && numbers data.bin | tail -n +2 | sort -n; } >"$work/expected"
    rm -f output.bin
    echo data.bin | ./hw3_cuda data.bin && numbers output.bin | cmp - "$work/expected"
}

pack() {
    make clean && tar -czf "$work/packed.tar.gz" -C "$project/.." "${project##*/}"
}

unpack() {
    cd "$work" && tar -xzf packed.tar.gz && cd "./${project##*/}" &&
        ls test.sh sources/Makefile sources/hw3_cuda.cu ./*-report.pdf
}

for name in build run pack unpack; do
    step "$name"
done
