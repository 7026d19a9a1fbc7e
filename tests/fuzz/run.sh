#!/usr/bin/env bash
# run.sh FOLDER SECONDS NAME...: runs each FOLDER/NAME_fuzz for that long. Its corpus, its log and
# any input that makes it fail stay in FOLDER, and the next run goes on from that corpus.
set -euo pipefail
tests=$(cd "${0%/*}/.." && pwd)
cd "$1"

# A module for each kernel of the emulator's test programs.
seed_ptx() {
    local name
    bash "$tests/emulator/forms.sh" >forms.inc
    for name in features mistakes instructions; do
        nvcc -std=c++17 -O2 -lineinfo -arch=compute_80 -I. -I"$tests/../grader" -w -ptx -o - \
            "$tests/emulator/$name.cu" | awk -v prefix="$1/$name-" '
            /\.entry/ { close(file); file = prefix (++count); printf "%s", head >file }
            count { print >file; next }
            { head = head $0 "\n" }'
    done
}

seed_names() {
    local name count=0
    for name in '16337001-Li Lei.tar.gz' 'doejane_LATE_3143_207797_hw3.tar-1.gz' \
        'Jane Doe_657792_assignsubmission_file/hw3 (2).zip' '__MACOSX/../._kernels.cu' \
        'HW3_jdoe_attempt_2026-03-01-23-58-10_hw3.tar.gz' '16337002_李雷.TGZ'; do
        count=$((count + 1))
        printf %s "$name" >"$1/$count"
    done
}

# The first byte chooses the pieces in which a request arrives; @ stands for a token.
seed_request() {
    local head=$'HTTP/1.1\r\nHost: x\r\n' form
    form=$'--b\r\nContent-Disposition: form-data; name="upload"; filename="a.cu"\r\n\r\nx\r\n--b--\r\n'
    printf '\0GET /a/quiz/receipts/1?a=%%41&b %sCookie: cugrade=@\r\n\r\n' "$head" >"$1/1"
    printf '\0GET /link/@ %sSec-Fetch-Site: cross-site\r\nAccept: text/plain\r\n\r\n' "$head" >"$1/2"
    printf '\0GET /a/quiz/staff/a/b.html %sX-User: tess\r\nX-Cugrade-Key: 01234567890123456789\r\n\r\n' \
        "$head" >"$1/3"
    printf '\7POST /a/quiz/uploads %sAuthorization: Bearer @\r\nContent-Length: %s\r\n%s\r\n\r\n%s' \
        "$head" ${#form} 'Content-Type: multipart/form-data; boundary=b' "$form" >"$1/4"
    printf '\3POST /sign-out %sCookie: cugrade=@\r\nContent-Length: 20\r\n%s\r\n\r\n%s' "$head" \
        'Content-Type: application/x-www-form-urlencoded' 'form_key=1&a=b%0D%0A' >"$1/5"
}

for name in "${@:3}"; do
    if [[ ! -d corpus/$name ]]; then
        mkdir -p "corpus/$name"
        ! declare -F "seed_$name" >/dev/null || "seed_$name" "corpus/$name"
    fi
    if "./${name}_fuzz" -max_total_time="$2" -timeout=20 -max_len=16384 -artifact_prefix="$name-" \
        "corpus/$name" >"$name.log" 2>&1; then
        echo "$name: $(tail -n 1 "$name.log"), and none failed"
    else
        tail -n 60 "$name.log"
        exit 1
    fi
done
