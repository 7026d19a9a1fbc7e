#!/usr/bin/env bash
# Grades a class of 60 from nothing, and shows where the time goes.
#
# The submissions are the samples, faults and all, slowed to the speeds of real solutions: kth of
# 2^22 from 2 to 950 ms with 9 in the middle, and attention from 2 to 330 ms with 30 in the middle.
# One in ten does not compile, and a quarter fail kth from 600,000 elements on.
set -euo pipefail
# shellcheck source=tests/helpers.bash
. "$(dirname "$0")/../tests/helpers.bash"
# shellcheck source=tests/programs.bash
. "$ROOT/tests/programs.bash"
has_gpu || { echo "Skipped: this needs a GPU." && exit; }

size=${CLASS_SIZE:-60}
work=$BUILD/bench/class
rm -rf "$work"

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
elapsed=$((SECONDS - start))

sqlite3 -header -column "$work/results/grades.db" "
    SELECT phase || iif(first_round, ', further rounds', '') AS phase,
           iif(phase IN ('timed', 'retry'), 'alone on the GPU', 'beside others') AS runs,
           printf('%.2f', sum(ms) / 1000 / $size) AS 's a submission'
    FROM costs JOIN runs ON id = run_id WHERE submission_id AND phase <> 'wait'
    GROUP BY 1 HAVING sum(ms) >= $size * 5 ORDER BY 2, sum(ms) DESC;

    SELECT gpu, printf('%.2f', $elapsed.0 / $size) AS 's a submission in all (5)',
           (SELECT printf('%.2f', total(ms) / 1000 / $size) FROM samples) AS 's of that in samples',
           (SELECT count(*) FROM verdicts WHERE verdict = 'timed_out') AS 'time-outs'
    FROM runs LIMIT 1"
