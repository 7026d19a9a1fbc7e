#!/usr/bin/env bash
# In the device style, grades eight copies of one solution and a ninth that does 5% more work, on
# twenty cases, and shows how often the ranks come out right.
set -euo pipefail
# shellcheck source=bench/on-gpu.bash
. "$(dirname "$0")/on-gpu.bash"

for id in 1 2 3 4 5 6 7 8; do
    hand_in_leap "$work/class/$id-Copy" honest
done
hand_in_leap "$work/class/9-Slower" slower

BACKEND=gpu grade_for leap-fairness "$work/class" "$work/results" >"$work/log"
echo "Grading took $SECONDS s on $(sql "$work/results" "SELECT DISTINCT gpu FROM runs")."
sqlite3 -header -column "$work/results/grades.db" <"$ROOT/bench/device-fairness.sql"
