#!/usr/bin/env bash
# How long `cugrade score` takes on made-up classes, with their reports already written.
set -euo pipefail
build=${BUILD:-build}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for size in 300 3000; do
    tests/fixtures/made-up-class.sh "$work/$size" "$size"
    command time -f "score, $size students: %e s, %U s of it on the CPU, %M kB" \
        "$build/cugrade" score --cache "$build/cache" --results "$work/$size" >/dev/null
done
