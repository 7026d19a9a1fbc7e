#!/usr/bin/env bats
# Every route of the server as each kind of person, before and after the release: see
# server-routes.txt. Whatever must not show has a marker in it, which no reply may hold.

load helpers
load gradebook
load server

PEOPLE=(nobody cat zed bob ann ta)

setup() {
    make_course
    cd "$COURSE" || return
    sed -i 's,kth/big,kth/HIDDENCASE,; s/^n = 8/n = 765432/' "$CASES/hidden.ini"
    policy '[scoring]' 'attempt = best'
    cp -r "$CASES" cases/other
    printf '%s\n' '[assignment quiz]' 'weight = 1' "results = $RESULTS" \
        '[assignment other]' 'weight = 1' >term.ini
    printf '%s\n' '[staff]' 'ta = Tess' >server.ini
    printf '%s\n' id,name,team ann,TEAMNAME-Ann,A bob,TEAMNAME-Bob,A cat,Cat, >roster.csv
    printf '%s\n' id,name zed,Zed >other.csv
    ta roster roster.csv
    cugrade intake --assignment other --no-sandbox --roster other.csv "$(mktemp -dp .)"
    start_server --no-judging
    local person
    touch key-nobody
    for person in "${PEOPLE[@]:1}"; do
        RESULTS='' token_of "$person" >/dev/null
        form_key_of "$person" >"key-$person"
    done
}

teardown() {
    stop_server
}

ask() {
    sql "$RESULTS" "PRAGMA busy_timeout = 20000; PRAGMA synchronous = OFF; $1" | sed 1d
}

table() {
    grep '^[A-Z]' "$BATS_TEST_DIRNAME/server-routes.txt"
}

# hand_in_and_judge ID FILE MS [CASE=VERDICT...]
hand_in_and_judge() {
    echo "// $2" >"$2"
    contains "$(send "$1" quiz "$2")" 303
    code="// $2" judge "$1" "${@:3}"
    ask "UPDATE verdicts SET detail = 'STAFFONLY detail', output = 'STAFFONLY output'
         WHERE case_name = 'HIDDENCASE'"
}

# must_not_show PERSON IS_RELEASED: as a pattern.
must_not_show() {
    local person markers='STAFFONLY|765432'
    (($2)) || markers+='|HIDDENCASE|PERSONAL'
    [[ $1 == ann ]] || markers+='|PERSONAL'
    [[ $1 == ann || $1 == bob ]] || markers+='|TEAMWORK|TEAMNAME'
    [[ $1 != ta ]] || markers='^never$'
    for person in "${PEOPLE[@]:1}"; do
        [[ $person == "$1" ]] || markers+="|$(<"token-$person")|$(<"key-$person")"
    done
    echo "$markers"
}

# try_all IS_RELEASED
try_all() {
    local method pattern path statuses i person form reply got
    while read -r method pattern path statuses; do
        read -ra statuses <<<"$statuses"
        path=${path/SHA256/$(sha256sum <TEAMWORK.cu | cut -c -64)}
        got=()
        for person in "${PEOPLE[@]}"; do
            form=()
            [[ $method == GET ]] || form=(--data "form_key=$(<"key-$person")")
            reply=$(visit "$person" "$path" --include "${form[@]}")
            got+=("${reply%%$'\n'*}")
            echo "$reply" >>"seen-$person-$1"
            if [[ $reply =~ $(must_not_show "$person" "$1") ]]; then
                echo "$method $path shows $person '${BASH_REMATCH[0]}'"
                return 1
            fi
        done
        same "$method $pattern ${got[*]}" "$method $pattern ${statuses[*]:6*$1:6}"
        for i in 4 5; do
            [[ $method == GET ]] ||
                same "$(visit "${PEOPLE[i]}" "$path" --data "form_key=$(<key-cat)" | sed 1q)" 403
        done
    done < <(table)
}

@test "no route shows anything hidden or private to anybody, before or after the release" {
    diff <(cugrade serve --routes | cut -d ' ' -f 1,2) <(table | awk '{ print $1, $2 }')
    hand_in_and_judge ann TEAMWORK.cu 5 HIDDENCASE=wrong_answer
    hand_in_and_judge cat cat.cu 9
    ta adjust ann --points 1 --reason 'PERSONAL matter'
    mkdir -p "$RESULTS/documents"
    echo '%PDF- TEAMWORK' >"$RESULTS/documents/report.pdf"
    try_all 0
    ta release
    try_all 1

    # The markers are where they should be, so their absence elsewhere means something.
    local marker
    for marker in STAFFONLY 765432 HIDDENCASE PERSONAL TEAMWORK TEAMNAME; do
        grep -q "$marker" seen-ta-0
    done
    for marker in HIDDENCASE PERSONAL TEAMWORK; do
        grep -q "$marker" seen-ann-1
    done
    run grep -Ff <(cat token-*) server.log
    same "$status" 1

    local path
    for path in scoreboard/../grades.db scoreboard/..%2ffeedback%2fann.html scoreboard/%2e%2e \
        feedback/../feedback/ann.html receipts/1%00 'receipts/0%20OR%201' 'feedback?student_id=ann'; do
        [[ ! $(visit cat "/a/quiz/$path") =~ $(must_not_show cat 1) ]]
    done
}

@test "before the release a student's pages are the same whatever the hidden cases gave" {
    pages() {
        local path
        ta score >/dev/null
        for path in / /a/quiz/{,receipts/1,receipts/2,practice-board,feedback}; do
            visit ann "$path"
        done
        visit ann /a/quiz/receipts/1 --header 'Accept: text/plain'
    }
    hand_in_and_judge ann first.cu 5 HIDDENCASE=crashed
    hand_in_and_judge ann second.cu 5
    pages >before
    gives "SELECT attempt FROM grades WHERE student_id = 'ann'" 2
    ask "UPDATE verdicts SET verdict = iif(run_id = 1, 'passed', 'timed_out') WHERE case_name = 'HIDDENCASE'"
    evidence kth not_on_gpu violation
    pages | diff before -
    gives "SELECT attempt FROM grades WHERE student_id = 'ann'" 1
}
