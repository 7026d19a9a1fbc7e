#!/usr/bin/env bash
# Grades a class of 60 from nothing, and shows where the time goes.
#
# The submissions are the samples, faults and all, slowed to the speeds of real solutions: kth of
# 2^22 from 2 to 950 ms with 9 in the middle, and attention from 2 to 330 ms with 30 in the middle.
# One in ten does not compile, and a quarter fail kth from 600,000 elements on.
set -euo pipefail
# shellcheck source=bench/on-gpu.bash
. "$(dirname "$0")/on-gpu.bash"

size=${CLASS_SIZE:-60}

# speed PLACE FASTEST MIDDLE SLOWEST: log-normal on each side of the middle, by the logistic curve.
speed() {
    awk -v p="$(($1 % size))" -v n="$size" -v low="$2" -v middle="$3" -v high="$4" 'BEGIN {
        z = log((p + 0.5) / (n - p - 0.5)) / log(2 * n - 1)
        print middle * (z < 0 ? middle / low : high / middle) ^ z }'
}

samples=(Quick Headers Edges Ordinary Padding Quick Crash Headers Ordinary Typo)
for ((i = 0; i < size; i++)); do
    hand_in_slowed "$work/class/$((91000001 + i))-Sample" "${samples[i % 10]}" \
        "KTH_MS=$(speed $((i * 7)) 2 9 950)" "ATTENTION_MS=$(speed $((i * 23 + 11)) 2 30 330)" \
        "KTH_FAILS_FROM=$( ((i % 4 == 2)) && echo 600000 || echo SIZE_MAX)"
done

start=$SECONDS
cugrade grade --submissions "$work/class" --results "$work/results" --backend gpu | grep -v '^\['
awk -v s=$((SECONDS - start)) -v n="$size" \
    'BEGIN { printf "Grading took %d s: %.2f s a submission (3.5).\n", s, s / n }'
sqlite3 -header -column "$work/results/grades.db" <"$ROOT/bench/class-costs.sql"
