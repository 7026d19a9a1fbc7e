#!/usr/bin/env bash
# Grades a class like a real one from nothing, and shows where the time goes. Then grades it again,
# with another secret, and shows what differs.
#
#   GRADINGS=1          only once
#   OTHER_BUILD=FILE    with another build of cugrade, such as an earlier release's
set -euo pipefail
# shellcheck source=bench/on-gpu.bash
. "$(dirname "$0")/on-gpu.bash"
# shellcheck source=bench/real-class/hand-in.bash
. "$ROOT/bench/real-class/hand-in.bash"

program=$(realpath "${OTHER_BUILD:-$BUILD/cugrade}")
echo "Grading with $program ($("$program" --version))."
hand_in_real_class "$work/class"
size=$(find "$work/class" -mindepth 1 -maxdepth 1 | wc -l)

for grading in $(seq "${GRADINGS:-2}"); do
    start=$SECONDS
    (cd "$work" && "$program" grade --cache "$BUILD/cache" --assignment kth-attention --backend gpu \
        --submissions class --results "results-$grading") | grep --line-buffered -E ' left\)$|^This took'
    awk -v s=$((SECONDS - start)) -v n="$size" \
        'BEGIN { printf "Grading took %d s: %.2f s a submission (6).\n", s, s / n }'
    sqlite3 -header -column "$work/results-$grading/grades.db" <"$ROOT/bench/class-costs.sql"
done

((grading < 2)) || sqlite3 -header -column "$work/results-1/grades.db" "
    ATTACH '$work/results-2/grades.db' AS again;
    SELECT count(*) AS verdicts, sum(a.verdict <> b.verdict) AS 'differ (0)',
           count(a.rank) AS ranks, sum(a.rank IS NOT b.rank) AS differ
    FROM main.case_results a JOIN again.case_results b USING (student_id, problem, case_name);
    SELECT sum(a.total <> b.total) AS 'totals that differ',
           printf('%.2f', max(abs(a.total - b.total))) AS 'by at most (0.5)'
    FROM main.grades a JOIN again.grades b USING (student_id);
    SELECT rule, severity, count(DISTINCT student_id) AS students, sum(b.rule IS NULL) AS 'not found again'
    FROM main.findings a LEFT JOIN again.findings b USING (student_id, problem, rule, severity)
    WHERE rule NOT IN ('similar', 'identical') GROUP BY 1, 2"
