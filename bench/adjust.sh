#!/usr/bin/env bash
# Time of one `cugrade adjust`, reports included, in a made-up class of 3,000.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
build=${BUILD:-$root/build}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
results=$work/results

ranks() {
    sqlite3 "$results/grades.db" 'SELECT student_id, rank FROM grades ORDER BY student_id'
}

# measure LABEL POINTS: the median of five adjustments, which take the points from the leader and
# give them back in turn.
measure() {
    local TIMEFORMAT='%R %U %S' leader sign moved
    leader=$(sqlite3 "$results/grades.db" 'SELECT min(student_id) FROM grades WHERE rank = 1')
    for sign in - + - + -; do
        ranks >"$work/before"
        # Otherwise each run waits for the disk to take what the one before it wrote.
        sync -f "$results"
        { time "$build/cugrade" adjust "$leader" --points "$sign$2" --reason 'a benchmark' \
            --cache "$build/cache" --results "$results" >/dev/null 2>&3; } 3>&2 2>>"$work/times-$1"
    done
    moved=$(ranks | comm -13 "$work/before" - | wc -l)
    sort -n "$work/times-$1" | awk -v label="$1" -v moved="$moved" 'NR == 3 {
        printf "%s adjustment, %4d ranks change: %.2f s (%.2f s of CPU); the target of 1 s is %s\n",
               label, moved, $1, $2 + $3, $1 < 1 ? "met" : "MISSED" }'
}

"$root/tests/fixtures/made-up-class.sh" "$results" 3000
measure small 0.01
measure large 100
