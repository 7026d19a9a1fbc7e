#!/usr/bin/env bash
# Times the staff solutions beside PyTorch, on the device alone and as whole calls.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tests/gpu/staff/target.bash
source tests/gpu/staff/target.bash

if ! target=$(staff_target); then
    echo "staff: skipped, since there is no GPU"
    exit 0
fi
if ! python3 -c 'import importlib.util, sys; sys.exit(not importlib.util.find_spec("torch"))'; then
    echo "staff: skipped, since python3 has no PyTorch to compare with"
    exit 0
fi

mkdir -p "${BUILD:=build}/bench"
nvcc -std=c++17 -O2 -lineinfo "$target" -I grader/harness/tester -shared -Xcompiler -fPIC \
    bench/staff/driver.cu -o "$BUILD/bench/staff.so"
python3 bench/staff/peer.py "$BUILD/bench/staff.so"
