#!/usr/bin/env bash
# Grades eight copies of one solution and a slower ninth, five times over, and shows how often the
# ranks come out right. The solution's kth makes hundreds of launches; its attention is one kernel.
set -euo pipefail
# shellcheck source=bench/on-gpu.bash
. "$(dirname "$0")/on-gpu.bash"

hand_in_copy() {
    hand_in_slowed "$1" Halfway "${@:2}"
    {
        printf '#include <cfloat>\n#include <climits>\n#include <cmath>\n#include <limits>\n'
        printf 'namespace ordinary {\n'
        cat "$EXAMPLES"/*Ordinary/src/kernels.cu
        printf '}\nusing ordinary::flashAttention;\n'
    } >>"$1/src/original.cuh"
}

for id in 1 2 3 4 5 6 7 8; do
    hand_in_copy "$work/class/$id-Copy"
done
hand_in_copy "$work/class/9-Slower" KTH_SHARE=0.25 ATTENTION_SHARE=0.10

for grading in $(seq "${GRADINGS:-5}"); do
    results=$work/results-$grading
    start=$SECONDS
    grade_anew fairness "$results"
    echo "Grading $grading took $((SECONDS - start)) s."
    sqlite3 "$work/all.db" "
        ATTACH '$results/grades.db' AS one;
        CREATE TABLE IF NOT EXISTS times (grading, student_id, problem, case_name, median_ms, rank);
        INSERT INTO times SELECT $grading, student_id, problem, case_name, median_ms, rank
        FROM one.case_results"
done
sql "$results" "SELECT DISTINCT gpu FROM runs"
sqlite3 -header -column "$work/all.db" <"$ROOT/bench/fairness.sql"
