#!/usr/bin/env bash
# On an idle GPU: the time from an upload of the ordinary sample to its public verdicts. The first
# finds no oracle's answer cached, and the later ones find the server at the hidden cases.
set -euo pipefail
# shellcheck source=tests/helpers.bash
source "$(dirname "$0")/../tests/helpers.bash"
has_gpu || { echo "Skipped: this needs a GPU." && exit; }
# shellcheck source=tests/server.bash
source "$ROOT/tests/server.bash"
work=$(mktemp -d)
trap 'stop_server || true; rm -rf "$work"' EXIT
cd "$work"

has_verdicts() {
    visit "$1" "/a/kth-attention/receipts/$1" --header 'Accept: text/plain' >reply
    grep -qx 200 reply
}

measure() {
    echo "// By student $1." |
        cat - "$ROOT/submissions/examples/kth-attention/90000002-Sample Ordinary/src/kernels.cu" >kernels.cu
    token_of "$1" >/dev/null
    local start=$EPOCHREALTIME
    same "$(send "$1" kth-attention kernels.cu)" "303 $1"
    eventually has_verdicts "$1"
    awk -v start="$start" -v end="$EPOCHREALTIME" -v id="$1" 'END {
        printf "upload %d: %s after %.1f s; the target of 15 s is %s\n", id, $0, end - start,
               end - start <= 15 ? "met" : "MISSED" }' reply
}

printf '%s\n' id,name {1..3},Sample >roster.csv
start_server --assignment kth-attention --roster roster.csv --backend gpu
eventually grep '^Ready to judge' server.log
for id in 1 2 3; do
    if ((id > 1)); then
        eventually awk "/^Judging/ { n++ } END { exit n < $id - 1 }" server.log
        sleep 2
    fi
    measure "$id"
done
