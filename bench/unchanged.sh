#!/usr/bin/env bash
# Time and memory of `make grade` when nothing has changed. The archives are real and the runs are
# made up. Without a GPU it uses the mock one, so that ranks are checked for further timing too.
set -euo pipefail
# shellcheck source=tests/helpers.bash
source "${0%/*}/../tests/helpers.bash"
# shellcheck source=tests/mock-gpu/machine.bash
source "$ROOT/tests/mock-gpu/machine.bash"
work=$(mktemp -d)
trap '[[ -z ${MACHINE:-} ]] || mock_machine_remove; rm -rf "$work"' EXIT
cd "$work"
has_gpu || mock_machine machine 1

# One real run, of a file that is no archive, shows how runs on this machine are recorded.
mkdir one
echo nothing >one/1-Sample.tar.gz
cugrade grade --submissions one --results model --backend gpu --no-timing >/dev/null

# make_class SIZE: about 3% of a made-up class have handed in nothing that was judged.
make_class() {
    local id
    "$ROOT/tests/fixtures/made-up-class.sh" "results-$1" $(($1 * 104 / 100))
    mkdir -p "drop-$1" src
    cp model/secret "results-$1"
    for id in $(sql "results-$1" 'SELECT student_id FROM counting_runs' | head -n "$1"); do
        printf '// %s\n%10000s' "$id" '' >src/kernels.cu
        tar -czf "drop-$1/$id-Sample.tar.gz" src
    done
    cugrade intake --results "results-$1" "drop-$1" >/dev/null
    sql "results-$1" "
        ATTACH 'model/grades.db' AS model;
        UPDATE runs SET (gpu, toolkit, flags) = (SELECT gpu, toolkit, flags FROM model.runs);
        UPDATE runs SET submission_id = newest.id
        FROM submissions own, (SELECT sender, max(id) AS id FROM submissions GROUP BY 1) newest
        WHERE own.id = runs.submission_id AND newest.sender = own.sender;
        DELETE FROM submissions WHERE id NOT IN (SELECT coalesce(submission_id, 0) FROM runs);
        UPDATE timings SET rounds = 25"
}

# measure SIZE: the median of three runs, as "SIZE wall_s cpu_s peak_kib".
measure() {
    make_class "$1"
    for _ in 1 2 3; do
        command time -a -o "times-$1" -f '%e %U %S %M' make -C "$ROOT" BUILD="${BUILD#"$ROOT/"}" grade \
            SUBMISSIONS="$work/drop-$1" RESULTS="$work/results-$1" >log
        contains "$(cat log)" 'Nothing has changed'
        lacks "$(cat log)" further
    done
    sort -n "times-$1" | awk -v size="$1" 'NR == 2 { print size, $1, $2 + $3, $4 }'
}

for size in 250 1000 4000; do
    measure $size
done | awk '
    { printf "%5d submissions, nothing changed: %5.2f s (%.2f s of CPU), %3.0f MB%s\n", $1, $2, $3,
             $4 * 1024 / 1e6, $1 != 1000 ? "" : "; the target of 5 s is " ($2 < 5 ? "met" : "MISSED") }'
