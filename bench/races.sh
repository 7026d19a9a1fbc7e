#!/usr/bin/env bash
# Grades a solution that lacks a barrier ten times on a GPU, and counts how often both of the
# race's lines are named.
set -euo pipefail
# shellcheck source=bench/on-gpu.bash
. "$(dirname "$0")/on-gpu.bash"

hand_in "$work/class/1-Sample" racy honest
named=0
for grading in {1..10}; do
    results=$work/results-$grading
    grade_anew rules "$results" --no-timing
    ((named += $(sql "$results" "SELECT count(*) FROM findings WHERE rule = 'race'
                                 AND instr(detail, 'kernels.cu:7') AND instr(detail, 'kernels.cu:10')"))) || true
done
echo "The race was named in $named of 10 gradings (10)."
