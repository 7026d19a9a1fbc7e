#!/usr/bin/env bash
# How long `cugrade intake` takes on new and on unchanged uploads, in a folder and in a Canvas zip.
set -euo pipefail
build=${BUILD:-build}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

measure() {
    for look in new unchanged; do
        command time -f "intake, $1, $look: %e s, %U + %S s of it on the CPU, %M kB" \
            "$build/cugrade" intake --cache "$build/cache" --results "$2.results" "$2" >/dev/null
    done
}

mkdir "$work/none"
"$build/cugrade" intake --cache "$build/cache" --results "$work/warm" "$work/none" >/dev/null
for size in 1000 10000; do
    mkdir "$work/$size"
    for ((i = 1; i <= size; i++)); do
        printf '// %d\n%10000s' $i '' >"$work/$size/sample_${i}_${i}_kernels.cu"
    done
    zip -qrj "$work/$size.zip" "$work/$size"
    measure "$size in a folder" "$work/$size"
    measure "$size in a zip" "$work/$size.zip"
done
