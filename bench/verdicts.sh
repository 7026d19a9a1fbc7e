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

# ask ID METHOD PATH [BODY_FILE]: compute nodes seldom have curl.
ask() {
    local socket
    exec {socket}<>"/dev/tcp/127.0.0.1/${URL##*:}"
    printf '%s\r\n' "$2 /a/kth-attention/$3 HTTP/1.0" "Authorization: Bearer $(token_of "$1")" \
        'Accept: text/plain' 'Content-Type: multipart/form-data; boundary=cut' \
        "Content-Length: $(wc -c <"${4:-/dev/null}")" '' | cat - "${4:-/dev/null}" >&"$socket"
    cat <&"$socket"
    exec {socket}>&-
}

has_verdicts() {
    ask "$1" GET "receipts/$1" >reply
    grep -q '^HTTP/1.[01] 200' reply
}

measure() {
    {
        printf '%s\r\n' --cut 'Content-Disposition: form-data; name="upload"; filename="kernels.cu"' ''
        echo "// By student $1."
        cat "$ROOT/submissions/examples/kth-attention/90000002-Sample Ordinary/src/kernels.cu"
        printf '\r\n--cut--\r\n'
    } >form
    local start=$EPOCHREALTIME
    ask "$1" POST uploads form | grep '^HTTP/1.[01] 303' >/dev/null
    eventually has_verdicts "$1"
    awk -v start="$start" -v end="$EPOCHREALTIME" -v id="$1" 'END {
        printf "upload %d: %s after %.1f s; the target of 15 s is %s\n", id, $0, end - start,
               end - start <= 15 ? "met" : "MISSED" }' reply
}

printf '%s\n' id,name {1..3},Sample >roster.csv
start_server --assignment kth-attention --roster roster.csv --backend gpu
eventually grep '^Ready to judge' server.log
for id in $(seq "${UPLOADS:-3}"); do
    if ((id > 1)); then
        eventually awk "/^Judging/ { n++ } END { exit n < $id - 1 }" server.log
        sleep 2
    fi
    measure "$id"
done
cat server.log
