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
