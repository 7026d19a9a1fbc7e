#!/usr/bin/env bats
# The server's people, uploads and limits. Nothing is judged here.

load helpers
load server
load mock-gpu/machine

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mock_course
    printf '%s\n' id,name,team,email '101,Ann <b>Sample,A,ann@example.edu' 102,Bob,A, 103,Cat,, 104,Dan,, \
        >roster.csv
    local name
    for name in a b c d; do
        echo "// $name" >$name.cu
    done
    export no_proxy='*'
}

teardown() {
    stop_server
}

serve() {
    start_server --roster roster.csv --no-judging
}

configure() {
    printf '%s\n' "$@" >>cases/twice/assignment.ini
}

ta() {
    cugrade "$1" --assignment twice "${@:2}"
}

gives() {
    same "$(sql results/twice "PRAGMA busy_timeout = 20000; $1" | sed 1d | paste -sd ' ')" "$2"
}

status_of() {
    visit "$@" | sed -n 1p
}

@test "a link signs its holder in, lasts through a restart, and ends when it is revoked" {
    serve
    run cugrade links
    same "${lines[0]}" id,name,role,email,link
    [[ ${lines[1]} =~ ^101,.*,student,ann@example.edu,$URL/link/[0-9a-f]{40}$ ]]
    contains "${lines[5]}" "$(id -un),staff"
    run visit nobody "/link/$(token_of 101)" --include
    contains "$output" "Set-Cookie: cugrade=$(token_of 101); Path=/; Max-Age=15552000; HttpOnly; SameSite=Lax"
    contains "$output" $'Location: /\r'
    contains "$output" 'Referrer-Policy: no-referrer'
    contains "$(visit 103 "/link/$(token_of 101)" --header 'Sec-Fetch-Site: cross-site')" "somebody else"

    # A roster that was loaded in between is not undone by the restart.
    token_of 104
    ta roster <(head -n 4 roster.csv)
    stop_server
    serve
    contains "$(visit 101 /)" 'Ann &lt;b&gt;Sample'
    same "$(status_of 104 /)" 401
    local new
    new=$(link_of --revoke 101)
    same "$(status_of 101 /) $(status_of nobody "/link/$(token_of 101)")" '401 404'
    same "$(status_of nobody "/link/${new##*/}")" 303
    run cugrade links --revoke 103 999
    contains "$output" "'999' is neither on a roster nor among the staff"
    same "$(status_of 103 /)" 200
    same "$(stat -c %A results/server.db | cut -c 8-)" ---
}

@test "the example in docs/server.md shows all of a course's assignments" {
    cp -r cases/twice cases/second
    printf '%s\n' 'ASSIGNMENT ?= twice' "BUILD := $BUILD" "CUGRADE := $BUILD/cugrade" all: \
        "include $ROOT/mk/"{commands,grading,server}.mk 'GRADING_FLAGS += --no-judging' >Makefile
    # shellcheck disable=SC2016 # the backticks are a fence
    sed -n '/^```ini/,/^```$/{/^```/!p}' "$ROOT/docs/server.md" >server.ini
    local commands
    mapfile -t commands < <(grep '^make ' "$ROOT/docs/server.md")
    eval "launch_server ${commands[0]/8080/0}"
    eval "${commands[1]}"
    run visit nobody / --header "Authorization: Bearer $(sed -n 's,^tess.*/,,p' links.csv)"
    # make passes the signal on, and then ends by it.
    stop_server || true
    same "$(status_of nobody /)" 000
    contains "$output" '<h1>GPU Programming</h1>'
    same "$(grep -o 'href="/a/[a-z]*' <<<"$output" | paste -sd ' ')" 'href="/a/second href="/a/twice'
}

@test "a proxy's word for who asks counts only with its key" {
    printf '%s\n' '[server]' 'url = https://example.edu/gpu/' '[staff]' 'tess = Tess' '[proxy]' \
        'user_header = X-Remote-User' 'key = short' >server.ini
    run cugrade serve
    contains "$output" 'needs a key of at least 20'
    sed -i 's/short/0123456789abcdefghij/' server.ini
    serve
    as() {
        visit nobody "$1" --header "X-Remote-User: $2" --header "X-Cugrade-Key: ${3-0123456789abcdefghij}"
    }
    contains "$(as / Ann@Example.edu)" 'href="/gpu/a/twice/"'
    contains "$(as /a/twice/ tess)" 'The latest uploads'
    same "$({ as / tess '' && as / tess 0123456789abcdefghiX && as / eve; } | grep -c '401$')" 3
    contains "$(as / eve)" 'matches no one person'
    same "$(status_of nobody / --header 'X-Remote-User: eve' --header 'X-Cugrade-Key: 0123456789abcdefghij' \
        --cookie "__Secure-cugrade=$(token_of 103)")" 200
    contains "$(link_of 101)" https://example.edu/gpu/link/
    contains "$(visit nobody "/link/$(token_of 101)" --include)" 'HttpOnly; SameSite=Lax; Secure'
}

@test "an upload has its receipt on the disk, and is an attempt like any other" {
    configure '[deadline]' 'due = 2020-01-01' 'zone = UTC'
    serve
    local before=$EPOCHSECONDS
    printf '<script>alert(1)</script>\r\n\0\xff' >page.cu
    same "$(status_of 101 /a/twice/uploads --form "form_key=$(form_key_of 101)" \
        --form 'upload=@page.cu;filename=C:\\x\\103-<i>李.cu')" 303
    stop_server KILL
    serve
    gives "SELECT student_id, file_name, submitted_at BETWEEN $before AND $EPOCHSECONDS, on_time
           FROM attempts" '101|103-<i>李.cu|1|0 102|103-<i>李.cu|1|0'
    run visit 102 /a/twice/receipts/1
    contains "$output" "$(sha256sum <page.cu | cut -c -64)"
    contains "$output" '103-&lt;i&gt;李.cu'
    contains "$output" '>late<'
    contains "$(visit 101 /a/twice/)" 'An upload is late now, and takes the place of'
    visit 101 /a/twice/receipts/1/file --dump-header headers | sed 1d | cmp - page.cu
    contains "$(cat headers)" 'Content-Type: application/octet-stream'
    contains "$(cat headers)" 'Content-Disposition: attachment'

    # An older file in the drop folder does not come back by being copied again.
    mkdir drop
    cp a.cu drop/103-Cat.cu
    ta intake drop --no-sandbox
    send 103 twice b.cu
    touch drop/103-Cat.cu
    ta intake drop --no-sandbox
    gives "SELECT number, file_name FROM wanted_submissions WHERE student_id = '103'" '2|b.cu'
    contains "$(visit 103 /a/twice/)" 'Handed in elsewhere'
}

@test "entrants take turns, a newer upload takes its team's place, and a day has a limit" {
    configure '[uploads]' 'per_day = 3'
    serve
    place() {
        visit "$1" "/a/twice/receipts/$2" --header 'Accept: text/plain' | tail -n 1
    }
    same "$(send 101 twice a.cu), $(send 103 twice a.cu), $(send 102 twice b.cu)" '303 1, 303 2, 303 3'
    same "$(place 101 1)" 'Not run, since a newer upload took its turn'
    same "$(place 101 3), $(place 103 2)" 'Waiting: number 1 in the queue, Waiting: number 2 in the queue'

    # The same file once more is the same upload, but not after another.
    same "$(send 101 twice b.cu), $(send 101 twice a.cu)" '303 3, 303 4'
    contains "$(send 102 twice c.cu)" '429 Nothing was handed in: you have used the 3 uploads that a day allows'
    same "$(send 102 twice a.cu)" '303 4'
    contains "$(visit 101 /a/twice/)" 'Uploads left for your team: 0 of the 3'
    [[ ! -e results/twice/uploads/$(sha256sum <c.cu | cut -c -64) ]]

    # A report has no turn, and displaces no code.
    printf '%%PDF-1.4\n%%%%EOF\n' >report.pdf
    same "$(send 101 twice report.pdf)" '303 5'
    gives 'UPDATE submissions SET submitted_at = submitted_at - 86400 WHERE id = 1' ''
    same "$(send 101 twice c.cu)" '303 6'
    eventually gives "SELECT number, file_name FROM wanted_submissions WHERE student_id = '102'" '4|c.cu'
    gives 'SELECT state FROM queue ORDER BY receipt_id' 'replaced waiting replaced replaced waiting'
}

@test "uploads are taken from the opening to the last late day or the release, or by an extension" {
    configure '[uploads]' 'opens = 2999-01-01 00:00' '[deadline]' 'due = 2020-01-01' 'zone = UTC'
    serve
    contains "$(visit 101 /)" 'No assignment is open yet'
    contains "$(send 101 twice a.cu)" 404
    sed -i 's/2999/2019/' cases/twice/assignment.ini
    configure 'max_late_days = 2' '[extensions]' '103 = 2999-01-01'
    eventually same_status 200 101 /a/twice/
    same "$(send 101 twice a.cu)" '403 Nothing was handed in: the last day for it is over.'
    ta release
    same "$(send 101 twice a.cu)" '403 Nothing was handed in: the grades have been released.'

    # A slip in the file stops no upload.
    configure '[deadline'
    same "$(send 103 twice a.cu)" '303 1'
    eventually grep -q 'scoring of twice has stopped' server.log
    contains "$(visit 103 /a/twice/)" 'New attempt'

    # Nor does it stop a restart, and neither does a draft of the next assignment.
    stop_server
    cp -r cases/twice cases/draft
    serve
    contains "$(cat server.log)" 'Warning: draft is left out'
    contains "$(cat server.log)" 'Warning: twice is served as it was before'
    same "$(send 103 twice b.cu)" '303 2'

    # No export passes over these uploads, which the slip has kept out of the grades.
    stop_server KILL
    run ta export gradescope --insist
    contains "$output" 'the server has taken an upload that the grades'
    sed -i '$d' cases/twice/assignment.ini
    contains "$(ta score)" '103 Cat: 0.00 missing -> pending'
    run ta export gradescope --insist
    lacks "$output" 'the server has taken'
}

@test "an extension costs no teammate their grade unawares, and gives no tries at the hidden cases" {
    configure '[deadline]' 'due = 2020-01-01' 'zone = UTC' '[extensions]' '101 = 2999-01-01'
    serve
    contains "$(visit 101 /a/twice/)" "A teammate's deadline has passed"
    same "$(send 101 twice a.cu)" '303 1'
    eventually gives 'SELECT is_scored FROM receipts' 1
    ta release
    contains "$(send 101 twice b.cu)" "403 Nothing was handed in: a teammate's time is over"
    ta extend 102 --until 2999-01-01 --reason 'as the team'
    same_status 200 102 /a/twice/feedback

    gives "UPDATE submissions SET submitted_at = submitted_at - 9; UPDATE decisions SET decided_at = decided_at - 5" ''
    same "$(send 101 twice b.cu)" '303 2'
    same "$(status_of 102 /a/twice/feedback) $(status_of 101 /a/twice/scoreboard/index.html)" '403 403'
    lacks "$(visit 101 /a/twice/)" 'id="grade"'
    same_status 200 103 /a/twice/feedback
    sed -i 's/2999/2021/' cases/twice/assignment.ini
    ta extend 102 --undo --reason over
    contains "$(visit 101 /a/twice/)" 'id="grade"'
}

@test "a report that comes after the marks is shown as late, and has the work marked again" {
    configure '[marks]' 'report = 5' '[deadline]' 'due = 2020-01-01' 'zone = UTC'
    printf '%s\n' '[staff]' 'tess = Tess' >server.ini
    serve
    send 101 twice a.cu
    ta mark 101 report --points 4
    ta mark 102 report --points 3
    gives "UPDATE submissions SET submitted_at = submitted_at - 9; UPDATE decisions SET decided_at = decided_at - 5" ''
    gives 'SELECT unmarked FROM marking' 0
    local page=/a/twice/staff/mark/101.html
    save() {
        same_status "$1" tess $page --data "form_key=$(form_key_of tess)&points:report=4" --data-urlencode \
            "seen=$(sed -n 's/.*name="seen" value="\([^"]*\)".*/\1/p' <<<"$output")"
    }
    run visit tess $page
    printf '%%PDF-1.4\n%%%%EOF\n' >report.pdf
    send 101 twice report.pdf
    eventually gives 'SELECT unmarked FROM marking' 1
    save 409
    run visit tess $page
    contains "$output" 'Newer work has come since these marks were given'
    contains "$(grep '<summary>report.pdf' <<<"$output")" '>late<'
    contains "$(visit tess "/a/twice/uploads/$(sha256sum <report.pdf | cut -c -64)" --include)" "'self'; sandbox"
    save 303
    gives 'SELECT unmarked FROM marking; SELECT points FROM marks ORDER BY student_id' '0 4.0 3.0'
}

same_status() {
    same "$(status_of "${@:2}")" "$1"
}

@test "past each limit there is a refusal that names it, and nothing is kept" {
    configure '[uploads]' 'mib = 1'
    printf '%s\n' '[server]' 'connections = 6' 'requests_per_minute = 30' >server.ini
    serve
    head -c $(((1 << 20) + 1)) /dev/zero >large.cu
    contains "$(send 101 twice large.cu)" '413 Nothing was handed in: an upload may have 1 MiB'
    contains "$(visit 101 /a/twice/uploads --data x --header 'Content-Length: 99999999999')" 'may have 1 MiB'
    contains "$(visit 101 /sign-out --data x --header 'Content-Length: 2000000')" 'A form may have 1 MiB'
    same_status 411 101 /sign-out --data x --header 'Transfer-Encoding: chunked'
    contains "$(visit 101 / --header "X: $(printf %020000d 0)")" 'may have 16 KiB'
    same_status 405 101 / --request PUT
    touch empty.cu
    cp a.cu notes.docx
    cp a.cu report.pdf
    contains "$(send 101 twice empty.cu)" '400 Nothing was handed in:'
    contains "$(send 101 twice notes.docx)" 'is neither an archive'
    contains "$(send 101 twice report.pdf)" 'is not a PDF'
    contains "$(visit 101 /a/twice/uploads --form upload=@a.cu --form upload=@b.cu)" 'only one file'
    same_status 403 101 /a/twice/uploads --form upload=@a.cu

    local held=() fd
    for _ in 1 2 3; do
        exec {fd}<>"/dev/tcp/127.0.0.1/${URL##*:}"
        held+=("$fd")
        printf '%s\r\n' 'POST /a/twice/uploads HTTP/1.1' 'Host: x' "Authorization: Bearer $(token_of 101)" \
            'Content-Type: multipart/form-data; boundary=cut' 'Content-Length: 9999' '' '--cut' \
            'Content-Disposition: form-data; name="upload"; filename="a.cu"' '' '// half a file' >&"$fd"
    done
    contains "$(send 101 twice a.cu)" 'you may send 3 forms at once'
    for _ in 1 2 3; do
        exec {fd}<>"/dev/tcp/127.0.0.1/${URL##*:}"
        held+=("$fd")
    done
    contains "$(visit 103 /)" 'has all the connections that it takes'
    for fd in "${held[@]}"; do
        exec {fd}>&-
    done
    eventually same_status 200 103 /
    gives 'SELECT count(*) FROM submissions' 0

    # Twice the limit, since a new minute may begin.
    contains "$(visit 104 '/?[1-61]' --output /dev/null)" 429
    same_status 200 102 /
}

@test "make submit says why it has no receipt, and never shows the link" {
    serve
    submit() {
        run cugrade submit --assignment twice --src a.cu --link "$1"
        same "$status" 2
        lacks "$output" 0123abcd
    }
    submit "$URL/link/0123abcd"
    contains "$output" 'there is no receipt for twice.tar.gz. Open your personal link'
    # The same work gives the same archive, which the server takes for the same upload.
    mv twice.tar.gz first.tar.gz
    sleep 1
    submit "$URL/link/0123abcd"
    cmp first.tar.gz twice.tar.gz
    submit "$URL/0123abcd"
    contains "$output" 'LINK must be all of your personal link'
}
