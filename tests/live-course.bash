# A course from upload to appeal in Chromium, judged on a mock GPU: a student and two TAs, each with
# a browser of their own. Load this after helpers. It has the setup and teardown, and whole_course
# plays it on the server that FRONT leads to.
# shellcheck disable=SC2016 # the dollar signs are JavaScript's

load "$ROOT/tests/server.bash"
load "$ROOT/tests/chromium.bash"
load "$ROOT/tests/nginx.bash"
load "$ROOT/tests/mock-gpu/machine.bash"

setup_file() {
    chromium_path >/dev/null || skip "needs Chromium"
    export BATS_NO_PARALLELIZE_WITHIN_FILE=true
    chromium_start
}

teardown_file() {
    chromium_stop
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mock_machine machine 1
    mock_course
    printf '%s\n' '[marks]' 'style = 5' 'report = 10' '[rubric style]' 'magic = -1 Magic numbers' \
        'dead = -2 Dead code' >>cases/twice/assignment.ini
    printf '%s\n' id,name '101,Ann Sample' '102,Bob Sample' >roster.csv
    printf '%s\n' '[staff]' 'eve = Eve Sample' 'max = Max Sample' >server.ini
    mock_student . 101 Good
    cp "$ROOT"/submissions/examples/sort-program/90000001*/*.pdf report.pdf
    declare -gA TABS
}

teardown() {
    stop_nginx
    stop_server
    mock_machine_remove
    cat server.log
}

# sign_in ID: opens their link in a browser of their own, and then the assignment.
sign_in() {
    new_private_tab
    TABS[$1]=$SESSION
    window_size 1366 768
    devtools Security.setIgnoreCertificateErrors '{"ignore": true}' >/dev/null
    browse "$(link_of "$1")" "$FRONT/"
    click 'main a' '' '*/a/twice/'
}

as() {
    SESSION=${TABS[$1]}
}

# leave_by PATTERN COMMAND...: waits for the page that the command leads to, even at the same address.
leave_by() {
    in_page 'void Object.defineProperty(document, "readyState", { value: "left" })' >/dev/null
    "${@:2}"
    arrive "$1"
}

# click SELECTOR WORDS PATTERN
click() {
    in_page "choose('$1', '$2')" >/dev/null
    leave_by "$3" press Enter
}

sees() {
    local part seen
    seen=$(in_page 'words("header, main")')
    for part; do contains "$seen" "$part"; done
}

# The page is left as it was, but for the font.
fits_a_phone() {
    window_size 320 640
    same "$(in_page '[location.pathname, overflow()]')" "$(in_page location.pathname),0"
    window_size 1366 768
}

hand_in() {
    choose_file '[name=upload]' "$PWD/$1"
    click button 'Hand in as' '*/receipts/*'
    sees "$(sha256sum <"$1" | cut -c -64)"
}

is_graded() {
    same "$(sql results/twice 'SELECT count(*) FROM grades WHERE total AND NOT provisional')" 2
}

students_hand_in() {
    sign_in 101
    hand_in report.pdf
    browse "$FRONT/a/twice/" '*/twice/'
    hand_in '101-Sample Good.cu'
    contains "$(send 102 twice '101-Sample Good.cu')" 303
    eventually sees 'public case' 'twice: 1 of 1 passed'
    eventually is_graded
    browse "$FRONT/a/twice/" '*/twice/'
    lacks "$(in_page 'words("main")')" points
}

# Eve marks by keys and a click on a line. Max, who has opened the same student, is told of that.
two_mark() {
    sign_in eve
    click a 'Grades and marking' '*/staff/index.html'
    click 'nav a' Marking '*/marking.html'
    in_page 'shown("[name=marker]").forEach((marker) => marker.click())'
    click button Deal '*/marking.html#decided'
    sees 'Share of eve 0 of 1 Share of max 0 of 1'
    leave_by '*/mark/101.html' press n
    eventually shows_a_pdf

    sign_in max
    browse "$FRONT/a/twice/staff/mark/101.html" '*/101.html'
    in_page '$("[value=dead]").click()'
    type_into '[name="words:style"]' 'See <main>'

    as eve
    press 2 4
    same "$(in_page 'words("output")')" '4 10'
    in_page 'shown(".source i")[2].click()'
    press N o , ' ' 1 Escape
    leave_by '*/marking.html#done' press n
    sees 'Nothing is left for you to mark' 'Marked 1 of 2'

    as max
    click button Save '*/101.html'
    sees 'Not saved' 'eve: mark style [magic] +4' 'Saved now: 4 from eve Magic numbers' 'No, 1'
    same "$(in_page '[words("output"), $("[name=\"words:style\"]").value]')" '3 10,See <main>'
    fits_a_phone
    click button 'Save and next' '*/mark/102.html'
    press 1 4
    leave_by '*/mark/102.html#decided' press s
    sees 'Done' 'Given by max'
}

shows_a_pdf() {
    [[ $(in_page '$(".report iframe").contentDocument.contentType') == application/pdf ]]
}

# Max has not seen Eve's ruling when he releases, so he has to look first.
two_release() {
    click 'nav a' 'To settle' '*/matters.html'
    as eve
    click 'nav a' 'To settle' '*/matters.html'
    type_into 'form:has([value=dismiss]) [name=reason]' 'They sat the same tutorial'
    leave_by '*/matters.html#decided' press Enter
    as max
    in_page '$("form:has([value=release]) [type=checkbox]").click()'
    click button 'Release the grades' '*/decide'
    sees 'Not saved' 'eve: dismiss' 'the same tutorial' 'Release the grades'
    fits_a_phone
    click button 'Send it again' '*/matters.html#decided'
    sees 'The grades are released, by max'
}

student_reads_and_appeals() {
    as 101
    browse "$FRONT/a/twice/" '*/twice/'
    click a 'Read your feedback' '*/feedback'
    sees 'style Dead code (-2) See <main> +3.00 of 5' 'report +10.00 of 10' 'Comments on your code' 'No, 1'
    fits_a_phone
    browse "$FRONT/a/twice/" '*/twice/'
    type_into '#appeal' 'That code is in use'
    click button 'Send the appeal' '*/twice/#appeals'
    sees 'waits for an answer'

    as eve
    click 'nav a' 'To settle' '*/matters.html'
    sees 'That code is in use'
    fits_a_phone
    type_into 'form:has([value=answer]) textarea' 'So it is'
    type_into 'form:has([value=answer]) .amount' 2
    click button Answer '*/matters.html#decided'

    as 101
    browse "$FRONT/a/twice/feedback" '*/feedback'
    sees 'The staff answered' 'So it is +2.00'
    same "$(sql results/twice "SELECT group_concat(decided_by || ' ' || action, ', ') FROM decisions
                               WHERE action <> 'share'")" \
        'eve mark, eve mark, eve comment, max mark, max mark, max mark, eve dismiss, max release, 101 appeal, eve adjust, eve answer'
}

whole_course() {
    students_hand_in
    two_mark
    two_release
    student_reads_and_appeals
}
