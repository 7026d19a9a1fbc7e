#!/usr/bin/env bash
# How long a student without a GPU waits for selfcheck, with the checks on, on two cores.
set -euo pipefail
# shellcheck source=tests/helpers.bash
source "${0%/*}/../tests/helpers.bash"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
solution=$(echo "$ROOT"/submissions/examples/kth-attention/*Ordinary)
cores=$(sed -n 's/^Cpus_allowed_list:\s*//p' /proc/self/status | tr , '\n' |
    while IFS=- read -r first last; do seq "$first" "${last:-$first}"; done | sed -n 1,2p | paste -sd,)

# measure WHAT TARGET_S RUNS COMMAND OPTION...: the median of the runs. A target of 0 is none.
measure() {
    for _ in $(seq "$3"); do
        command time -a -o "$work/times" -f '%e %U %S' taskset -c "$cores" "$BUILD/cugrade" "$4" \
            --cache "$work/cache" --backend emulator --src "$solution" "${@:5}" >"$work/log"
    done
    sort -n "$work/times" | awk -v what="$1" -v target="$2" -v middle=$((($3 + 1) / 2)) '
        NR == middle { printf "%-42s %5.1f s (%.1f s of CPU)%s\n", what ":", $1, $2 + $3,
            !target ? "" : "; the target of " target " s is " ($1 < target ? "met" : "MISSED") }'
    rm "$work/times"
}

measure "the first time, with the harness to build" 0 1 selfcheck
measure "all public cases" 10 3 selfcheck
measure "one case" 4 3 selfcheck --case kth/example-many-floats
measure "profile" 0 1 profile
