#!/usr/bin/env bash
# Grades a solution that lacks a barrier ten times on a GPU, and counts how often both of the
# race's lines are named.
set -euo pipefail
# shellcheck source=tests/helpers.bash
. "$(dirname "$0")/../tests/helpers.bash"
# shellcheck source=tests/programs.bash
TEST_BACKEND=gpu . "$ROOT/tests/programs.bash"
has_gpu || { echo "Skipped: this needs a GPU." && exit; }

work=$BUILD/bench/races
rm -rf "$work"
hand_in "$work/class/1-Sample" racy honest
mkdir "$work/cache"
named=0
for grading in {1..10}; do
    results=$work/results-$grading
    mkdir "$results"
    ln -s ../cache "$results/cache"
    grade_for rules "$work/class" "$results" --no-timing >"$results/log"
    ((named += $(sql "$results" "SELECT count(*) FROM findings WHERE rule = 'race'
                                 AND instr(detail, 'kernels.cu:7') AND instr(detail, 'kernels.cu:10')"))) || true
done
echo "The race was named in $named of 10 gradings (10)."
