#!/usr/bin/env bash
# Times the staff solutions beside PyTorch, on the device alone and as whole calls.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tests/gpu/staff/build.bash
source tests/gpu/staff/build.bash

if ! target=$(staff_target); then
    echo "staff: skipped, since there is no GPU"
    exit 0
fi
if ! python3 -c 'import importlib.util, sys; sys.exit(not importlib.util.find_spec("torch"))'; then
    echo "staff: skipped, since python3 has no PyTorch to compare with"
    exit 0
fi

programs=${BUILD:-build}/bench/staff
mkdir -p "$programs"
{
    staff_build "$target" bench/staff/kth.cu "$programs/kth" \
        "$target" bench/staff/attention.cu "$programs/attention"
    "$programs/kth"
    "$programs/attention"
} | python3 bench/staff/peer.py
