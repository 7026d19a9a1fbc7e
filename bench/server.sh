#!/usr/bin/env bash
# The server on loopback, judging in the emulator meanwhile: a rush of uploads beside readers, and
# then uploads between kills. The variables STUDENTS, READERS, RUSH_S and KILLS change the sizes.
set -euo pipefail
# shellcheck source=tests/helpers.bash
source "$(dirname "$0")/../tests/helpers.bash"
: "${STUDENTS:=500}" "${READERS:=100}" "${RUSH_S:=55}" "${KILLS:=50}"
RANDOM=1
# shellcheck source=tests/server.bash
source "$ROOT/tests/server.bash"
work=$(mktemp -d)
trap 'stop_server || true; rm -rf "$work"' EXIT

ask() {
    sqlite3 -cmd '.timeout 60000' results/twice/grades.db "$1"
}

# begin FOLDER COUNT [OPTION...]: a course with students 1 to COUNT, and its server.
begin() {
    mkdir "$work/$1"
    cd "$work/$1"
    cp -r "$ROOT/tests/mock-gpu/course/." .
    printf '%s\n' '[twice/open]' 'n = 32' 'timed = yes' >>cases/twice/public.ini
    { echo id,name && seq -f '%.0f,Sample' "$2"; } >roster.csv
    start_server --roster roster.csv --backend emulator "${@:3}"
    "$BUILD/cugrade" links | awk -F '[,/]' 'NR > 1 { print $NF >"token-" $1; close("token-" $1) }'
    eventually grep -q '^Ready to judge' server.log
    touch receipts
}

# upload ID: notes the receipt, if it gets one.
upload() {
    local status number
    cp reference/twice/staff/kernels.cu "$1.cu"
    read -r status number < <(send "$1" twice "$1.cu" && echo) || true
    [[ $status != 303 ]] || echo "$number $1 $(sha256sum <"$1.cu" | cut -c -64)" >>receipts
}

# Receipts that the database lacks, or whose file is not whole.
count_lost() {
    ask "SELECT r.id || ' ' || sender || ' ' || sha256 FROM receipts r
         JOIN submissions s ON s.id = submission_id" | sort >recorded
    {
        sort receipts | comm -23 - recorded
        awk '{ print $3 "  results/twice/uploads/" $3 }' receipts | sha256sum --check 2>&1 | grep FAILED
    } | grep -c . || true
}

verdict() {
    if (($1)); then echo met; else echo MISSED; fi
}

# read_pages ID: one a second, each of the student's four in turn.
read_pages() {
    local pages=(/ /a/twice/ "/a/twice/receipts/$1" /a/twice/practice-board) i
    for ((i = $1; i < $1 + RUSH_S; i++)); do
        printf 'url = "%s"\noutput = /dev/null\n' "$URL${pages[i % 4]}"
    done | curl --silent --noproxy '*' --rate 1/s --cookie "cugrade=$(<"token-$1")" --config - \
        --write-out '%{time_total} %{http_code}\n' >"times-$1"
}

# upload_many PER_HOUR ID...: from one process, since the clients share the cores with the server.
upload_many() {
    local id
    for id in "${@:2}"; do
        [[ $id == "$2" ]] || echo next
        printf '%s = "%s"\n' url "$URL/a/twice/uploads" form "upload=@$id.cu" noproxy '*' \
            header "Authorization: Bearer $(<"token-$id")" output /dev/null \
            write-out "%{redirect_url} $id ${hashes[id - 1]:0:64}\\n"
    done | curl --silent --rate "$1/h" --config - | sed -n 's,.*/receipts/,,p' >>receipts
}

rush() {
    local id lane lanes=20 clients=() hashes start_us
    begin rush $((READERS + STUDENTS)) --jobs 1
    for ((id = 1; id <= READERS + STUDENTS; id++)); do
        echo "// By $id." | cat - reference/twice/staff/kernels.cu >$id.cu
    done
    mapfile -t hashes < <(seq -f %.0f.cu $((READERS + STUDENTS)) | xargs sha256sum)
    # shellcheck disable=SC2046 # the ids are words
    upload_many 3600000 $(seq "$READERS")
    : >receipts
    for ((id = 1; id <= READERS; id++)); do
        read_pages $id &
        clients+=($!)
        sleep 0.01
    done
    start_us=${EPOCHREALTIME/./}
    for ((lane = 1; lane <= lanes && lane <= STUDENTS; lane++)); do
        # shellcheck disable=SC2046
        upload_many $((3600 * STUDENTS / lanes / RUSH_S)) \
            $(seq $((READERS + lane)) $lanes $((READERS + STUDENTS))) &
        clients+=($!)
        sleep "$((1000 * RUSH_S / STUDENTS))e-3"
    done
    wait "${clients[@]}" || true
    local took=$(((${EPOCHREALTIME/./} - start_us) / 1000000)) given lost
    given=$(wc -l <receipts)
    lost=$(count_lost)
    echo "$STUDENTS uploads in $took s: $given receipts, $lost lost; the target of all in a minute is" \
        "$(verdict $((given == STUDENTS && !lost && took <= 60)))"
    sort -n times-* | awk -v readers="$READERS" '{ ms[NR] = 1000 * $1; failed += $2 != 200 } END {
        high = ms[int(0.95 * NR + 0.5)]
        printf "%d pages to %d readers, %d failed: median %.0f ms, 95%% within %.0f ms, the slowest " \
               "%.0f ms; the target of 200 ms is %s\n", NR, readers, failed, ms[int(NR / 2)], high,
               ms[NR], high <= 200 && !failed ? "met" : "MISSED" }'
    stop_server
}

count_unjudged() {
    ask "SELECT count(*) FROM submissions s JOIN receipts r ON r.submission_id = s.id
         WHERE (SELECT count(*) FROM runs WHERE submission_id = s.id) <> 1
            OR r.id NOT IN (SELECT receipt_id FROM practice_runs)"
}

# Each student uploads once, so that no upload is replaced. All have one source, compiled once.
kills() {
    local round clients lost=0
    begin kills $((3 * KILLS))
    for ((round = 0; round < KILLS; round++)); do
        upload $((3 * round + 1))
        # Every fifth server lives long enough to get to the hidden cases.
        sleep "$((RANDOM % (round % 5 ? 1500 : 9000)))e-3"
        upload $((3 * round + 2)) &
        clients=($!)
        upload $((3 * round + 3)) &
        clients+=($!)
        sleep "$((RANDOM % 120))e-3"
        stop_server KILL 2>/dev/null
        wait "${clients[@]}" || true
        lost=$((lost + $(count_lost)))
        cat server.log >>all.log
        start_server --backend emulator
    done
    local deadline=$((SECONDS + 900)) unjudged repeated
    until (($(count_unjudged) == 0 || SECONDS > deadline)); do
        sleep 1
    done
    unjudged=$(count_unjudged)
    repeated=$(cat all.log server.log | grep -o 'receipt [0-9]*: .* passed' | sort | uniq -d | wc -l)
    echo "$KILLS kills, $(wc -l <receipts) receipts: $lost lost, $unjudged without exactly one run of" \
        "each kind, $repeated finished twice; the target of none is $(verdict $((!lost && !unjudged && !repeated)))"
}

((!STUDENTS)) || rush
((!KILLS)) || kills
