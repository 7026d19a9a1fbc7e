#!/usr/bin/env bats
# The way of a real course: a student's handout, nginx with TLS, and the server.

load ../helpers
load ../server
load ../nginx
load ../mock-gpu/machine

teardown() {
    stop_nginx
    stop_server
}

@test "make submit LINK= works from the handout through nginx, and the link is in no log" {
    cd "$BATS_TEST_TMPDIR"
    mock_course
    printf '%s\n' id,name 101,Ann >roster.csv
    start_server --roster roster.csv --backend emulator
    start_nginx "$URL"
    cugrade handout --assignment twice
    mkdir student
    tar -xf twice-handout.tar.gz -C student
    cp reference/twice/staff/kernels.cu student/twice/kernels/twice/src/
    export CURL_CA_BUNDLE=$PWD/nginx/certificate.pem no_proxy='*'
    run make -C student/twice submit LINK="$FRONT/link/$(token_of 101)"
    same "$status" 0
    contains "$output" '1 of 1 public cases passed'
    same "$(curl -s -o /dev/null -w '%{http_code}' "$FRONT/link/$(token_of 101)")" 303
    contains "$(cat nginx/access.log)" 'POST /a/twice/uploads'
    lacks "$output$(cat nginx/*.log server.log)" "$(token_of 101)"
}

@test "a connection that sends its headers a byte at a time is closed, while others are served" {
    cd "$BATS_TEST_TMPDIR"
    mock_course
    start_server --no-judging
    local fd status=142
    exec {fd}<>"/dev/tcp/127.0.0.1/${URL##*:}"
    printf 'GET / HTTP/1.1\r\nX: ' >&"$fd"
    # `read` gives more than 128 when its time is up, and 1 at the connection's end.
    for _ in {1..20}; do
        ((status > 128)) || break
        printf x >&"$fd"
        same "$(visit nobody / | sed 1q)" 401
        read -rt 4 -u "$fd" || status=$?
    done
    same "$status" 1
}
