#!/usr/bin/env bats
# The course of live-course.bash, behind the nginx example. slow/server-browser.bats goes without.

load helpers
load live-course

@test "behind nginx with TLS, a student uploads and reads feedback, two TAs mark and release, and no link is logged" {
    nginx_path >/dev/null || skip "needs nginx"
    start_server --roster roster.csv --no-judging
    start_nginx "$URL"
    stop_server
    printf '%s\n' '[server]' "url = $FRONT" >>server.ini
    PORT=${URL##*:} start_server --drift 1000
    whole_course
    contains "$(<nginx/access.log)" 'POST /a/twice/staff/decide'
    lacks "$(cat nginx/*.log)" /link/
}
