#!/usr/bin/env bash
# Time, memory and largest page of `cugrade scoreboard` for made-up classes of 300 and 3,000 students.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
build=${BUILD:-$root/build}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

[[ -x /usr/bin/time ]] || {
    echo "needs GNU time, from the package time"
    exit 1
}

largest_page() {
    find "$1" -name '*.html' -printf '%s\n' | sort -n | tail -n 1
}

# measure SIZE: the median of three runs, each of which replaces every file, as
# "SIZE wall_s cpu_s peak_kib output_kib cases largest_page_bytes".
measure() {
    local results=$work/$1
    "$root/tests/fixtures/made-up-class.sh" "$results" "$1"
    for _ in 1 2 3; do
        # Otherwise each run waits for the disk to take what the one before it wrote.
        sync -f "$results"
        /usr/bin/time -a -o "$work/times-$1" -f '%e %U %S %M' \
            "$build/cugrade" scoreboard --results "$results" >/dev/null
    done
    sort -n "$work/times-$1" | awk -v size="$1" 'NR == 2 { printf "%s %s %s %s ", size, $1, $2 + $3, $4 }'
    echo "$(du -sk --exclude=grades.db "$results" | cut -f1)" \
        "$(sqlite3 "$results/grades.db" 'SELECT count(*) FROM cases')" \
        "$(largest_page "$results")"
}

{
    measure 300
    measure 3000
} | awk '
    function verdict(met) { return met ? "met" : "MISSED" }
    { printf "%5d students x %d cases: %5.2f s (%.2f s of CPU), %3.0f MB of memory, %3.0f MB written, largest page %.2f MB\n",
             $1, $6, $2, $3, $4 * 1024 / 1e6, $5 * 1024 / 1e6, $7 / 1e6 }
    NR == 1 { small = $2 }
    NR == 2 { printf "%.1f times as long for 10 times the students; the target of 4 s is %s, of 200 MB %s, and of 2 MB a page %s\n",
                     $2 / small, verdict($2 < 4), verdict($4 * 1024 <= 200e6), verdict($7 <= 2e6) }'

sqlite3 -bail "$work/3000/grades.db" <"$root/bench/reports-at-worst.sql"
"$build/cugrade" score --cache "$build/cache" --results "$work/3000" >/dev/null
largest_page "$work/3000" | awk '{ printf "with findings and failures for everybody, the largest page has %.2f MB; the target of 2 MB is %s\n",
                                          $1 / 1e6, $1 <= 2e6 ? "met" : "MISSED" }'
