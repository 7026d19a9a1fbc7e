#!/usr/bin/env bash
# Time to compare made-up classes of 300 and 3,000 and to write the pages of their pairs, and what
# is found. One student in 20 hands in a disguised copy: of a neighbour, or of the first student.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
build=${BUILD:-$root/build}
fixtures=$root/tests/fixtures
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

[[ -x /usr/bin/time ]] || {
    echo "needs GNU time, from the package time"
    exit 1
}

# Lists who is involved in a copy.
write_sources() {
    local n original
    mkdir -p "$work/own"
    find "$root"/{submissions/examples,tests/solutions,reference} -name '*.cu*' -print0 | sort -z |
        xargs -0 awk -v count="$1" -v folder="$work/own" -f "$fixtures/made-up-sources.awk"
    for ((n = 20; n <= $1; n += 20)); do
        original=$((n % 60 ? n - 2 : 1))
        awk -v tricks='names comments layout order padding' -v seed="$n" \
            -f "$fixtures/disguise.awk" "$work/own/$original.cu" >"$work/own/$n.cu"
        printf 's%04d\ns%04d\n' "$n" "$original"
    done | sort -u >"$work/copiers"
}

timed() {
    /usr/bin/time -o "$work/time" -f '%e %U %S %M' "$build/cugrade" "$@" --cache "$build/cache" \
        --results "$results" >/dev/null
    awk '{ printf "%.2f s (%.2f s of CPU, %.0f MB)", $1, $2 + $3, $4 * 1024 / 1e6 }' "$work/time"
}

verdict() {
    awk -v limit="$1" '{ printf "the target of %s s is %s", limit, $1 < limit ? "met" : "MISSED" }' "$work/time"
}

# measure SIZE SECONDS: everybody also has the starter, and two in three a kernel from a handout.
measure() {
    results=$work/$1
    "$fixtures/made-up-class.sh" "$results" "$1"
    write_sources "$1"
    cp "$root/kernels/kth-attention/src/kernels.cu" "$work/starter"
    cp "$root/reference/vector-add/staff/kernels.cu" "$work/handout"
    (cd "$work" && sqlite3 "$results/grades.db" "
        UPDATE sources SET content = CAST(readfile('starter') || readfile('own/' || (run_id - 1) || '.cu') ||
                                          iif(run_id % 3, readfile('handout'), '') AS BLOB)
        WHERE run_id > 1;
        UPDATE runs SET source_digest = NULL")
    echo "$1 students: $(timed score); $(verdict "$2")"
    sqlite3 "$results/grades.db" "SELECT student_id FROM findings WHERE rule = 'similar' ORDER BY 1" >"$work/found"
    echo "  of $(wc -l <"$work/copiers") copiers and originals, $(comm -12 "$work/copiers" "$work/found" | wc -l)" \
        "are found, and $(comm -13 "$work/copiers" "$work/found" | wc -l) others;" \
        "the largest page has $(find "$results/staff/pairs" -type f -printf '%k\n' | sort -n | tail -n 1) kB"
    sync -f "$results"
    echo "  then an adjustment: $(timed adjust s0002 --points -0.01 --reason 'a benchmark'); $(verdict 1)"
}

measure 300 10
measure 3000 120
