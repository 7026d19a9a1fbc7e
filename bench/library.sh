#!/usr/bin/env bash
# Checks and times the library's staff solutions beside CUB, cuBLAS or PyTorch, on the timed cases.
#
#   PROBLEMS="scan sgemm"    only these
#   VARIANTS=FILE            also with other constants; each line is PROBLEM NAME=VALUE...
set -euo pipefail
cd "$(dirname "$0")/.."
ROOT=$PWD BUILD=${BUILD:-$PWD/build}
# shellcheck source=tests/gpu/staff/target.bash
source tests/gpu/staff/target.bash
# shellcheck source=tests/library/course.bash
source tests/library/course.bash

if ! target=$(staff_target) || ! has_pytorch; then
    echo "library: skipped, since it needs a GPU and a python3 with PyTorch"
    exit 0
fi
folder=$BUILD/bench/library
rm -rf "$folder"
# shellcheck disable=SC2207,SC2206 # names have no spaces
problems=(${PROBLEMS:-$(library_problems)})
compose "$folder/course" all "${problems[@]}"

declare -A count=()

# add_source PROBLEM [NAME=VALUE...]: file N gets the Nth source of each problem, since every file
# costs seconds to compile.
add_source() {
    local IFS=@ setting script='' number=$((${count[$1]:-0} + 1))
    count[$1]=$number
    for setting in "${@:2}"; do
        script+="s/^\(constexpr int ${setting%=*} =\) [0-9]*;/\1 ${setting#*=};/;"
    done
    sed "$script" "reference/$1/staff/kernels.cu" >>"$folder/$number.cu"
    ln -s "$number.so" "$folder/$*.so"
}

for problem in "${problems[@]}"; do
    add_source "$problem"
done
while read -ra variant; do
    add_source "${variant[@]}"
done <"${VARIANTS:-/dev/null}"

cp bench/library/peers.cu "$folder"
basename -s .cu "$folder"/*.cu | xargs -P "$(nproc)" -I{} nvcc -std=c++17 -O2 -lineinfo "$target" \
    -I grader/harness/tester -shared -Xcompiler -fPIC "$folder/{}.cu" -lcublas -o "$folder/{}.so"
with_cases "$folder/course" all '*/example-timed' bench/library/compare.py "$folder"
