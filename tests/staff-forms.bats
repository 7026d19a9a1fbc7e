#!/usr/bin/env bats
# The staff's forms and students' appeals on the server, as a browser without JavaScript sends them.

bats_require_minimum_version 1.5.0

load helpers
load gradebook
load server

setup() {
    make_course
    policy '[deadline]' 'due = 2026-03-01' 'zone = UTC' 'late_day = 10' 'appeal_days = 7' \
        '[marks]' 'style = 5' 'Lab report = 10' \
        '[rubric style]' 'magic = -1 Magic numbers' 'dead = -2 Dead code'
    printf '%s\n' '[staff]' 'eve = Eve Sample' 'max = Max Sample' >"$COURSE/server.ini"
    enrol cy pair
    enrol di pair
    at=2026-03-01 code=$'/* one\n<two> */ int a;\nint b;' graded ann 1
    evidence kth cpu_only violation
    at=2026-03-03 graded bob 1
    at=2026-03-01 graded cy 1
    cd "$COURSE" || return
    ta score >/dev/null
    start_server --results "$RESULTS" --no-judging
}

teardown() {
    stop_server
}

# look WHO PAGE: opens a page of the assignment, and keeps it as that person's.
look() {
    visit "$1" "/a/quiz/$2" >"$1.page"
    same "$(head -n 1 "$1.page")" 200
}

hidden() {
    sed -n "s/.*name=\"$2\" value=\"\([^\"]*\)\".*/\1/p" "$1.page" | head -n 1
}

# send WHO STATUS ACTION FIELD=VALUE...: posts from the page that they have. A refusal replaces it.
send() {
    local field fields=()
    for field in "form_key=$(hidden "$1" form_key)" "seen=$(hidden "$1" seen)" "${@:4}"; do
        fields+=(--form-string "$field")
    done
    visit "$1" "/a/quiz/$3" --dump-header headers "${fields[@]}" >reply
    same "$(head -n 1 reply)" "$2" || { cat reply >&2 && false; }
    [[ $2 == 303 ]] || cp reply "$1.page"
}

# decide WHO STATUS ACTION STUDENT FIELD=VALUE...
decide() {
    send "$1" "$2" staff/decide "action=$3" "student=$4" "${@:5}"
}

shows() {
    local part
    for part in "${@:2}"; do contains "$(<"$1.page")" "$part"; done
}

leads_to() {
    contains "$(tr -d '\r' <headers)"$'\n' "Location: /a/quiz/$1"$'\n'
}

@test "each form makes its command's decision, under the name of whoever sent it" {
    local action student fields
    hand_in ann
    ask "INSERT INTO rosters VALUES (2, 9, 'next', 'UTC', 1);
         INSERT INTO roster_rows (roster_id, line, student_id, name, team)
         SELECT 2, line, student_id, name, team FROM roster_rows"
    state=proposed judge cy 1 big=crashed
    ta score
    while read -r action student fields; do
        look eve "staff/students/$student.html"
        shows eve "name=\"action\" value=\"$action\""
        # shellcheck disable=SC2086 # the fields are words
        decide eve 303 "$action" "$student" 'reason=a <reason>' $fields
        leads_to "staff/students/$student.html#decided"
    done <<'END'
withdraw ann subject=2
dismiss ann subject=kth/cpu_only
adjust ann amount=-10%
unadjust ann
extend bob amount=1days
accept cy
adjust cy amount=2,5 for_team=1
raise cy amount=review subject=kth
excuse di
END
    totals ann=110 bob=100 cy=102.5 di=
    gives "SELECT DISTINCT decided_by, reason FROM decisions" 'eve|a <reason>'
    contains "$(<"$RESULTS/feedback/cy.html")" 'a &lt;reason&gt;'
    look max staff/matters.html
    shows max 'Students or teams who lack marks: 3' 'Findings that wait for a ruling: 1'
    decide max 303 release '' from=matters.html
    gives "SELECT decided_by FROM decisions WHERE action = 'release'" max
}

@test "a form that is stale or wrong changes nothing, and comes back with both versions" {
    look eve staff/matters.html
    look max staff/students/ann.html
    decide eve 303 dismiss ann subject=cpu_only 'reason=a false alarm'
    decide max 409 confirm ann subject=cpu_only 'reason=it is all </textarea> on the host'
    shows max 'eve</bdi>: dismiss kth/cpu_only' 'a false alarm' '>it is all &lt;/textarea&gt; on the host<'
    totals ann=110 bob=90 cy=110 di=110
    decide max 303 confirm ann subject=cpu_only reason=still
    totals ann=50 bob=90 cy=110 di=110

    decide eve 303 adjust bob amount=1 'reason=not about ann'
    decide eve 409 adjust bob amount=1 'reason=a second click'
    decide eve 400 adjust bob amount=lots reason=kept
    shows eve 'must be points such as' 'value="lots"' '>kept<'
    decide eve 400 adjust bob amount=1 'reason= '
    decide eve 400 adjust nobody amount=1 reason=x
    decide eve 400 excuse bob "reason=$(printf '%4001s' '' | tr ' ' x)"
    graded bob 1
    ta score
    decide eve 409 release ''
    shows eve 'Work has come in'
    decide eve 400 rerank ''
    gives 'SELECT count(*) FROM decisions' 3
}

@test "of forms that are sent at one moment, one is saved" {
    local points senders=()
    look eve staff/mark/ann.html
    for points in 1 2 3; do
        visit eve /a/quiz/staff/mark/ann.html --form-string "form_key=$(hidden eve form_key)" \
            --form-string "seen=$(hidden eve seen)" --form-string "points:style=$points" >"reply-$points" 3>&- &
        senders+=($!)
    done
    wait "${senders[@]}"
    same "$(head -q -n 1 reply-* | sort | xargs)" '303 409 409'
    gives 'SELECT count(*) FROM decisions' 1
}

@test "a mistake in the course's files loses nothing that was typed, and hides no news" {
    look eve staff/students/ann.html
    ta adjust ann --points 1 --reason earlier
    echo '[nonsense]' >>"$CASES/assignment.ini"
    decide eve 400 adjust ann amount=2 reason=Kept
    shows eve '[nonsense] is not a section' '>Kept<' 'adjust  +1'
}

@test "two who mark one student clash only over the same criterion or comment" {
    local blank=(points:style= 'points:Lab report=') id
    look eve staff/mark/ann.html
    look max staff/mark/ann.html
    shows eve '<span><i></i><em>/* one</em></span><span><i></i><em>&lt;two&gt; */</em>'
    send eve 303 staff/mark/ann.html "${blank[@]}" item:style=magic path=kernels.cu line=2 text=Why
    send max 303 staff/mark/ann.html points:style= 'points:Lab report=7' 'line:3:kernels.cu=Unused'
    gives 'SELECT label, points, decided_by FROM marks' 'style|4.0|eve' 'Lab report|7.0|max'

    send max 409 staff/mark/ann.html "${blank[@]}" item:style=dead 'words:style=<mine>' 'line:1:kernels.cu=Kept'
    shows max 'Saved now: <b>4</b> from <bdi>eve' 'value="dead" data-points="-2.0" checked' '>&lt;mine&gt;<' \
        '>Kept</textarea>' 'value="7"'
    gives 'SELECT count(*) FROM decisions' 4
    send max 303 staff/mark/ann.html points:style= item:style=dead 'points:Lab report=7'
    gives 'SELECT label, points FROM marks' 'Lab report|7.0' 'style|3.0'

    id=$(ask 'SELECT id FROM line_comments WHERE line = 2')
    look eve staff/mark/ann.html
    look max staff/mark/ann.html
    send eve 303 staff/mark/ann.html "comment:$id=Why so?"
    send max 303 staff/mark/ann.html "comment:$id=Why"
    send max 409 staff/mark/ann.html "comment:$id=Why not?"
    shows max 'Why so?' '>Why not?</textarea>'
    send max 303 staff/mark/ann.html "comment:$(ask 'SELECT id FROM line_comments WHERE line = 3')="
    gives 'SELECT line, comment, decided_by FROM line_comments' '2|Why so?|eve'
}

@test "marks that are wrong, or are for work that has been replaced, are kept in the form and not saved" {
    look eve staff/mark/ann.html
    send eve 400 staff/mark/ann.html points:style=45 'points:Lab report=3' path=kernels.cu line=1 text=Kept
    shows eve '45 is more than the maximum of 5' 'value="45"' 'value="3"' '>Kept<'
    send eve 400 staff/mark/ann.html points:style=4 path=kernels.cu line=9 text=Kept
    shows eve 'kernels.cu has no line 9' '>Kept<'
    code='int newer;' graded ann 1
    ta score
    send eve 409 staff/mark/ann.html points:style=4 'line:3:kernels.cu=Kept'
    shows eve 'Work has come in' newer '>Kept<'
    gives 'SELECT count(*) FROM decisions' 0
}

@test "next goes through one's own share and then the rest, and a team is marked as one" {
    local full=(points:style= item:style=none 'points:Lab report=8' next=1)
    ta share max --student bob
    ta share eve --student di
    ta mark di style --points 1 --by max
    look eve staff/mark/cy.html
    shows eve 'DI</bdi> has: <b>1</b> from <bdi>max'
    visit eve /a/quiz/staff/next --dump-header headers
    leads_to staff/mark/cy.html
    send eve 303 staff/mark/cy.html "${full[@]}"
    leads_to staff/mark/ann.html
    send eve 303 staff/mark/ann.html "${full[@]}"
    leads_to 'staff/marking.html#done'
    gives 'SELECT student_id, total(points) FROM marks GROUP BY 1' 'ann|13.0' 'cy|13.0' 'di|13.0'
    look eve staff/marking.html
    decide eve 303 share '' marker=eve marker=stranger
    gives 'SELECT entrant, marker FROM marking' 'ann|' 'bob|eve' 'cy|eve'
}

@test "a student appeals after the release, once at a time and in time, and reads the answer" {
    look cy ''
    lacks "$(<cy.page)" 'Send the appeal'
    send cy 403 appeal text=Early
    ta release
    look cy ''
    shows cy 'You can appeal until'
    send cy 400 appeal 'text= '
    send cy 303 appeal 'text=My <report> was there'
    send cy 409 appeal text=Again
    shows cy 'still waits for its answer' Again
    look di ''
    lacks "$(<di.page)" 'was there'
    look eve staff/matters.html
    look max staff/matters.html
    shows eve 'My &lt;report&gt; was there'
    decide eve 303 answer cy 'reason=So it was' amount=3
    decide max 409 answer cy reason=No
    look cy ''
    shows cy 'So it was' 'Send the appeal'
    totals ann=50 bob=90 cy=113 di=110
    ask "UPDATE decisions SET decided_at = decided_at - 8 * 86400 WHERE action = 'release'"
    send cy 409 appeal text=Late
    shows cy 'the time for appeals is over'
}

@test "a student's file is shown only if it is a PDF, and never as a page" {
    mkdir -p "$RESULTS"/{documents,uploads}
    echo '%PDF-1.4 <script>' | tee "$RESULTS/documents/true.pdf" >"$RESULTS/uploads/beside"
    echo '<!doctype html><script>' | tee "$RESULTS/documents/false.pdf" >"$RESULTS/uploads/page"
    local file
    for file in documents/true.pdf uploads/beside documents/false.pdf uploads/page; do
        visit eve "/a/quiz/$file" --dump-header headers
        contains "$(<headers)" nosniff
        if [[ $file == *true* || $file == *beside ]]; then
            contains "$(<headers)" 'Content-Type: application/pdf'
        else
            same "$(grep -c 'application/octet-stream\|attachment\|sandbox' headers)" 3
        fi
    done
    for file in documents/..%2fgrades.db uploads/.. staff/../grades.db staff/../feedback/ann.html grades.db; do
        same "$(visit eve "/a/quiz/$file" | head -n 1)" 404
    done
}

@test "pages without forms are the results' own files, brought up to date" {
    local page
    for page in staff/grid.html staff/findings/cpu_only.html feedback/ann.html public/index.html grades.csv; do
        echo 'out of date' >"$RESULTS/$page"
        look eve "$page"
        lacks "$(<eve.page)" 'out of date'
        cmp <(tail -n +2 eve.page) "$RESULTS/$page"
    done
    run ! grep -r 'form_key\|method="post"' "$RESULTS/staff"
}
