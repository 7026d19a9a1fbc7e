#!/usr/bin/env bats
# Feedback on its way to students: the platforms' zips, Moodle's comments, and e-mail.

bats_require_minimum_version 1.5.0
load helpers
load gradebook

setup() {
    make_course
    cd "$BATS_TEST_TMPDIR" || return
    # No test may reach a real sendmail. This one keeps each message, and then does what the file
    # named after the address says.
    mkdir bin sent
    export PATH=$PWD/bin:$PATH
    cat >bin/sendmail <<END
#!/bin/bash
cd '$PWD'
[[ ! -e refuse-\${!#} ]] || { echo 'User unknown'; exit 67; }
cat >"sent/\${!#}"
echo "\$*" >>calls
[[ ! -e after-\${!#} ]] || source "after-\${!#}"
END
    chmod +x bin/sendmail
    : >calls
}

# through PLATFORM ID NUMBER SENDER_NAME FILE [SERIAL]: a judged upload from the platform's download.
through() {
    graded "$2" 1
    ask "UPDATE submissions SET platform = '$1', sender = '$3', sender_name = '$4', file_name = '$5',
                                serial = ${6:-NULL}
         WHERE id = (SELECT max(id) FROM submissions)"
}

# known_to PLATFORM ID=NUMBER...
known_to() {
    local pair
    for pair in "${@:2}"; do
        enrol "${pair%=*}"
        ask "UPDATE roster_rows SET platform = '$1', platform_id = '${pair#*=}' WHERE student_id = '${pair%=*}'"
    done
}

# packed PLATFORM NAME...: the zip has just these, which are unpacked in zip/.
packed() {
    rm -rf zip
    mkdir -p zip
    unzip -q "$RESULTS/exports/$1-feedback.zip" -d zip
    same "$(ls zip)" "$(printf '%s\n' "${@:2}")"
}

@test "Moodle's zip has each page under its participant's number, and none that is not final" {
    known_to moodle ann_b=11 bob=12 cy=13 dan=14 eve=15
    through moodle ann_b 11 ANN_B a.tar.gz
    gpu='' through moodle bob 12 BOB a.tar.gz
    hand_in cy
    through moodle dan 14 DAN a.tar.gz
    graded fay 1
    ta score
    ta excuse dan --reason ill
    run -1 ta feedback moodle
    [[ $output == *provisional*bob*pending*cy*'no number'*fay* ]]
    packed moodle id{ann-b_11,eve_15}_assignsubmission_file_feedback.html
    cmp zip/idann* "$RESULTS/feedback/ann_b.html"
    same "$(stat -c %A "$RESULTS/exports/moodle-feedback.zip" | cut -c8-)" ---
    run -1 ta feedback moodle --insist
    packed moodle id{ann-b_11,bob_12,eve_15}_assignsubmission_file_feedback.html
    refuses 'no feedback to pack' feedback canvas
    refuses 'the platforms are' feedback blackboard
}

@test "where Moodle has groups' folders, no participant's number is used and no personal grade shown" {
    enrol ann Red
    enrol bob Red
    enrol cy Blue_Jays
    enrol dan Blue_Jays
    known_to moodle ann=1 bob=2 cy=3 dan=4 eve=7
    through moodle ann 7 Red a.tar.gz
    through moodle cy 3 'Blue Jays' a.tar.gz
    ta release
    ta appeal ann --reason 'Bob did nothing'
    ta feedback moodle
    packed moodle id{ann_7,cy_3}_assignsubmission_file_feedback.html
    lacks "$(cat zip/*)" 'Bob did nothing'
    ta adjust dan --points -5 --reason 'did nothing'
    run -1 ta feedback moodle
    contains "$output" $'all of it; mail them (2):\n  cy dan'
    packed moodle idann_7_assignsubmission_file_feedback.html
}

@test "where Moodle has a folder for each member, each gets their own page" {
    enrol ann Red
    enrol bob Red
    known_to moodle ann=1 bob=2
    through moodle ann 1 Red-ANN a.tar.gz
    ta score
    ta adjust bob --points -5 --reason 'did nothing'
    ta feedback moodle
    packed moodle id{ann_1,bob_2}_assignsubmission_file_feedback.html
    lacks "$(cat zip/idann*)" 'did nothing'
    contains "$(cat zip/idbob*)" 'did nothing'
}

@test "Canvas's zip names the newest attachment, and opens as the kind of file that was handed in" {
    policy '[scoring]' 'attempt = first'
    enrol dan Red
    enrol eve Red
    known_to canvas 1001=31 bob=32 cy=33 dan=34 eve=35
    through canvas 1001 31 a hw.zip 700
    through canvas 1001 31 a hw.tar-1.gz 705
    through canvas bob 32 b hw.ZIP 701
    through canvas cy 33 c kernels.cu 702
    through canvas eve 35 red hw.tar.gz 703
    through canvas 1001 anon_Xk3pQ '' hw.tar.gz 704
    ta score
    ta feedback canvas
    packed canvas anon_Xk3pQ_704_feedback.tar.gz id1001_31_705_feedback.tar.gz idbob_32_701_feedback.zip \
        idcy_33_702_feedback.txt iddan_35_703_feedback.tar.gz
    tar -xzOf zip/id1001* feedback.html | cmp - "$RESULTS/feedback/1001.html"
    unzip -p zip/idbob* feedback.html | cmp - "$RESULTS/feedback/bob.html"
    contains "$(cat zip/idcy*)" '110.00  total'
}

@test "feedback on an upload that staff moved does not go to the account that it came through" {
    known_to canvas ann=31 bob=32
    through canvas ann 31 a hw.cu 700
    through canvas ann 31 a hw.cu 701
    ta score
    ta move ann --attempt 2 --to bob --reason 'a shared laptop'
    judge 31 1
    ask 'UPDATE runs SET submission_id = 1 WHERE id = (SELECT max(id) FROM runs)'
    ta score
    run -1 ta feedback canvas
    contains "$output" $'mail them (1):\n  bob'
    packed canvas idann_31_700_feedback.txt
}

@test "Moodle's comments get each derivation as text, once, around what staff wrote" {
    known_to moodle ann=657001 bob=657002 cat=657003
    graded ann 1
    graded bob 1
    gpu='' graded cat 1
    ta score
    ta adjust ann --points -1 --reason '<b>"a, b"</b>'
    comments() {
        sqlite3 :memory: ".import --csv $1 sheet" "SELECT \"Feedback comments\" FROM sheet WHERE \"Full name\" = '$2 Sample'"
    }
    # A spreadsheet may drop the empty cells at the end of a row.
    sed '2s/,\r\?$//' "$ROOT/tests/fixtures/moodle-worksheet.csv" >short.csv
    run -1 ta export moodle short.csv --comments --output once.csv
    [[ $(comments once.csv Ann) == '<pre>Automatic feedback:'*'&lt;b&gt;&quot;a, b&quot;'*'109.00  total'*'</pre>' ]]
    [[ $(comments once.csv Bob) == 'Said "hello",'*'on two lines'*'110.00  total'* ]]
    same "$(comments once.csv Cat)" ''
    run -1 ta export moodle once.csv --comments --output twice.csv
    cmp once.csv twice.csv

    sed 's|</pre>|</pre> See me.|' once.csv >edited.csv
    ta adjust ann --points -1 --reason again
    run -1 ta export moodle edited.csv --comments --output new.csv
    [[ $(comments new.csv Ann) == *'108.00  total'*'</pre> See me.' ]]
    lacks "$(comments new.csv Ann)" 109.00
    sed '1s/Feedback comments/Notes of mine/' short.csv >without.csv
    refuses 'no column for comments' export moodle without.csv --comments
    refuses 'is for moodle' export gradescope --comments
}

# mail_class ID...: graded students with addresses.
mail_class() {
    local id
    for id; do
        graded "$id" 1
    done
    ask "UPDATE roster_rows SET email = student_id || '@example.org'"
    ta score >/dev/null
}

send() {
    ta mail --from 'GPU course <ta@example.org>' --send "$@"
}

mailed() {
    same "$(sed 's/.* //; s/@.*//' calls | xargs)" "$*"
}

# part FILE N, and header FILE NAME: decoded.
part() {
    awk -v n="$2" '/^--=_/ { part++; body = 0; next } part == n && body; !NF { body = 1 }' "$1" | base64 -d | tr -d '\r'
}

header() {
    awk -v name="$2:" '!NF { exit } /^[^ ]/ { on = $1 == name } on' "$1" |
        sed -n 's/.*=?UTF-8?B?\(.*\)?=$/\1/p' | while read -r word; do base64 -d <<<"$word"; done
}

@test "mail is a dry run until it is told to send, and then goes once" {
    mail_class ann bob
    run -0 ta mail --from ta@example.org
    contains "$output" 'ann  110.00  to ann@example.org'
    same "$(ls "$RESULTS/exports/mail")" $'ann.eml\nbob.eml'
    SEND=1 make -s -C "$ROOT" -o all mail BUILD="$BUILD" RESULTS="$RESULTS" FROM=ta@example.org
    mailed
    make -s -C "$ROOT" -o all mail BUILD="$BUILD" RESULTS="$RESULTS" FROM='TA <ta@example.org>' \
        NOTE="Appeals by Friday's \$class." SEND=1
    same "$(head -n 1 calls)" '-oi -odi -f ta@example.org ann@example.org'
    same "$(header sent/ann@example.org Subject)" 'Quiz: your grade'
    [[ $(part sent/ann@example.org 1) == "Appeals by Friday's \$class."*'110.00  total'* ]]
    part sent/bob@example.org 2 | cmp - "$RESULTS/feedback/bob.html"
    run -0 send
    contains "$output" 'Mailed already (2)'
    mailed ann bob
    contains "$(ta mail --record)" 'sent     bob  110.00  to bob@example.org'
}

@test "a second message needs a changed total and --changed, or --again with the id" {
    mail_class ann bob
    send
    ta adjust ann --points 1 --reason appeal
    contains "$(send 2>&1)" 'the grade has changed since'
    send --changed
    send --changed
    same "$(header sent/ann@example.org Subject)" 'Quiz: your new grade'
    refuses 'needs the ids' mail --from ta@example.org --send --again
    send --again BOB
    mailed ann bob ann bob

    ask "UPDATE roster_rows SET email = 'robert@example.org' WHERE student_id = 'bob';
         UPDATE roster_rows SET student_id = '0042', login = 'ann', email = 'ANN@example.org' WHERE student_id = 'ann'"
    ta score
    gives 'SELECT student_id FROM grades ORDER BY 1' 0042 bob
    run -1 send
    contains "$output" $'roster now has; --changed mails them again (1):\n  bob'
    mailed ann bob ann bob
    send --changed
    mailed ann bob ann bob robert
}

@test "a message that went to a classmate's address counts as neither one's" {
    mail_class ann bob
    ask "UPDATE roster_rows SET email = iif(student_id = 'ann', 'bob@example.org', '')"
    run -1 send
    ask "UPDATE roster_rows SET email = student_id || '@example.org'"
    run -1 send
    contains "$output" $'again (1):\n  ann'
    send --changed
    gives 'SELECT student_id, address FROM mails ORDER BY id' \
        'ann|bob@example.org' 'bob|bob@example.org' 'ann|ann@example.org'
}

@test "mail holds back grades that are not final, and addresses that are absent, odd or shared" {
    gpu='' graded prov 1
    hand_in pend
    mail_class ann none flag pipe two twin1 twin2 gone z{10..19}
    ask "UPDATE roster_rows SET email = CASE student_id WHEN 'none' THEN '' WHEN 'flag' THEN '-X@example.org'
             WHEN 'pipe' THEN '|cat@example.org' WHEN 'two' THEN 'a@example.org, b@example.org'
             WHEN 'twin1' THEN 'TWIN2@example.org' WHEN 'ann' THEN 'Ann <ann@example.org>' ELSE email END;
         UPDATE roster_rows SET email = '' WHERE student_id GLOB 'z*';
         UPDATE students SET on_roster = 0 WHERE id = 'gone'"
    run -1 send
    contains "$output" $'not being on the roster (1):\n  gone'
    contains "$output" 'z18 z19'
    [[ $output == *provisional*prov*pending*pend*'no usable address'*'flag none pipe two'*classmate*'twin1 twin2'* ]]
    mailed ann
    run -1 send --insist
    mailed ann prov
    same "$(header sent/prov@example.org Subject)" 'Quiz: your provisional grade'
    refuses 'who it is from' mail --send
    refuses 'who it is from' mail --send --from $'ta@example.org\nBcc: all@example.org'
    refuses 'cannot find the program' mail --send --from ta@example.org --sendmail "$PWD/absent"
}

@test "names and titles stay text in the headers" {
    local title='作业三：并行归约与注意力机制的实现 =?x?= "a" <b@example.org>'
    sed -i "s/^title = .*/title = $title/" "$CASES/assignment.ini"
    mail_class ann
    ask "UPDATE students SET name = 'Ann\", <all@example.org>' || char(13, 10) || 'Bcc: all@example.org'"
    send
    same "$(header sent/ann@example.org Subject)" "$title: your grade"
    same "$(header sent/ann@example.org To)" 'Ann", <all@example.org> Bcc: all@example.org'
    same "$(grep -o '[a-z]*@example.org' sent/ann@example.org | xargs)" 'ta@example.org ann@example.org'
    run -1 env LC_ALL=C grep -E '.{77}|[^ -~]' sent/ann@example.org
}

@test "a message that sendmail refuses is tried again, and one that a crash cut off is not" {
    mail_class ann bob cy dan
    touch refuse-ann@example.org
    # shellcheck disable=SC2016 # for the fake sendmail, whose parent is cugrade
    echo 'kill -9 $PPID' >after-bob@example.org
    echo 'kill -9 $$' >after-cy@example.org
    run -137 send
    contains "$output" 'User unknown'
    rm refuse-* after-bob*
    run -2 send
    contains "$output" 'to cy may or may not have gone'
    run -1 send
    contains "$output" $'--again (2):\n  bob cy'
    mailed bob ann cy dan
    send --again bob
    mailed bob ann cy dan bob
}

@test "two TAs who send at once reach each student once" {
    mail_class ann bob cy
    # The second runs from start to end while the first is sending to ann.
    echo "'$BUILD/cugrade' mail --results '$RESULTS' --from tb@example.org --send --by second || true" \
        >after-ann@example.org
    send --by first
    mailed ann bob cy
    gives 'SELECT sent_by, state FROM mails ORDER BY id' 'first|sent' 'second|sent' 'second|sent'
}

@test "the commands in docs/feedback.md work" {
    known_to moodle ann=657001
    through moodle ann 657001 ANN a.tar.gz
    through canvas ann 3143 ann a.tar.gz 207797
    mail_class
    cp "$ROOT/tests/fixtures/moodle-worksheet.csv" worksheet.csv
    eval "$(sed -n 's/^cugrade \(.*\)/ta \1 || [ $? = 1 ]/p' "$ROOT/docs/feedback.md")"
    same "$(cd "$RESULTS/exports" && echo *)" 'canvas-feedback.zip mail moodle-feedback.zip moodle.csv'
    mailed ann
}
