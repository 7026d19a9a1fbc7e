#!/usr/bin/env bats
# The staff's pages and the term's in Chromium, over file://, with somebody in every state.
# shellcheck disable=SC2016 # the dollar signs are JavaScript's

load helpers
load chromium

setup_file() {
    chromium_path >/dev/null || skip "needs Chromium"
    export BATS_NO_PARALLELIZE_WITHIN_FILE=true
    export RESULTS=$BATS_FILE_TMPDIR/results STAFF=$BATS_FILE_TMPDIR/results/staff
    "$ROOT/tests/fixtures/every-state.sh" "$BATS_FILE_TMPDIR"
    cd "$BATS_FILE_TMPDIR" || return
    sql "$RESULTS" ".read '$ROOT/tests/fixtures/open-matters.sql'"
    cugrade score --course course --results "$RESULTS" >/dev/null
    sql "$RESULTS" "DELETE FROM settings WHERE key = 'samples'"
    printf '%s\n' '[term]' 'title = Spring' '[assignment kth-attention]' 'weight = 1' \
        "results = $RESULTS" >term.ini
    cugrade term
    chromium_start
}

teardown_file() {
    chromium_stop
}

setup() {
    window_size 1200 700
    devtools Emulation.setScriptExecutionDisabled '{"value": false}' >/dev/null
}

listed() {
    sql "$RESULTS" "$1" | xargs
}

# follow SELECTOR WORDS PATTERN: presses Enter on that link, and arrives at such an address.
follow() {
    in_page "choose('$1', '$2')" >/dev/null
    press Enter
    arrive "$3"
}

# await_text EXPRESSION TEXT
await_text() {
    local deadline=$((SECONDS + 30))
    until [[ $(in_page "$1" 2>/dev/null) == "$2" ]] || ((SECONDS > deadline)); do sleep 0.05; done
    same "$(in_page "$1")" "$2"
}

# await_frames PAGES: what the frames show, from left to right.
await_frames() {
    local deadline=$((SECONDS + 30)) frames
    until frames=$(devtools Page.getFrameTree '{}' | jq -r '[.frameTree.childFrames[]?.frame |
        (.url | sub(".*/"; "") | sub("[?].*"; "")) + (.urlFragment // "")] | join(" ")')
        [[ $frames == "$1" ]] || ((SECONDS > deadline)); do sleep 0.05; done
    same "$frames" "$1"
}

@test "a student's page tells each state in words" {
    local id phrases phrase text
    while IFS='|' read -r id phrases; do
        visit "$STAFF/students/$id.html"
        text=$(in_page 'words("header, main")')
        IFS='|' read -ra phrases <<<"$phrases"
        for phrase in "${phrases[@]}"; do
            if [[ $phrase == '!'* ]]; then lacks "$text" "${phrase#!}"; else contains "$text" "$phrase"; fi
        done
        [[ ! $text =~ timed_out|build_failed|wrong_answer|needs_gpu|[0-9]e\+[0-9] ]]
    done <<'END'
s0001|No case that ran failed.|report.pdf 181234 bytes|<b>page.html|cycles|kth bonus ranked in 3 of 3
s0002|Provisional: it was checked in the emulator|12 cases have not been checked yet.|No ranked case was timed.
s0004|A regrade waits|If you accept it: +|If you discard it: the total stays
s0005|Work not done on the GPU in kth|If you dismiss it: +|thrust::sort|a violation withholds it
s0007|not built|No case could run: src/kernels.cu does not compile|no instance of function|!No case that ran failed|!Cases passed
s0009|missing|Nothing that could be seen.|!Cases passed
s0010|Late work|If you dismiss it: +|Attempt 1 counts late
s0011|excused in hospital|Points –
s0013|team Sample Owls, with Sample Student 12
s0014|missed the demo −3.00|: adjust -3
s0015|confirmed this on|the selection is all Thrust|If you dismiss it: +|!If you confirm
s0016|dismissed this on|If you confirm it: −|!If you dismiss
s0017|unsteady
s0018|the same as s0019|If you confirm it: −
s0020|an illegal memory access|replay s0020
s0021|Attempt 3 counts|s0021-first-try.tar.gz
s0023|The cause: the GPU was lost|grade again|!of 103|!If you withdraw
s0024|If you withdraw attempt 2: the total is then|Attempt 1 would count.
s0031|rejected|No case could run: the archive holds no|Nothing was compiled.
END
}

@test "every link leads to a file and a place that exist, and no fact is in a tooltip" {
    cd "$STAFF"
    install -D /dev/null ../documents/sample.pdf
    local target
    while IFS= read -r target; do
        [[ -f ${target%%[#?]*} ]] || same "$target" 'a file'
        [[ $target != *'#'* ]] || grep -qF "id=\"${target#*#}\"" "${target%%#*}" || same "$target" 'a place'
    done < <(grep -roE --include='*.html' '(href|src)="[^"]*"' . | grep -v '"data:' |
        sed -E 's|^([^:]*):[a-z]+="(#.*)"|\1\2|; t; s|^(.*/)[^/]*:[a-z]+="(.*)"|\1\2|; s|[a-z]+/\.\./||' | sort -u)
    run grep -rlE --include='*.html' '<(svg|g|a|i|span|small|td|th|div)( [^>]*)? title=|<g[^>]*><title>' .
    same "$output" ''
}

@test "without JavaScript, counts and bars lead to their students, and two can be set side by side" {
    devtools Emulation.setScriptExecutionDisabled '{"value": true}'
    local group condition
    while IFS='|' read -r group condition; do
        devtools Page.navigate "{\"url\": \"file://$STAFF/index.html#only-$group\"}"
        await_text "location.hash + ' ' + document.readyState" "#only-$group complete"
        same "$(in_page "shown('a[href=\"#only-$group\"], a[href\$=\"html#only-$group\"]').length > 0")" true
        same "$(in_page 'ids("#overall").split(" ").sort().join(" ")')" \
            "$(listed "SELECT student_id FROM grades WHERE $condition ORDER BY 1")"
    done <<'END'
unbuilt|status IN ('build_failed', 'rejected')
missing|status = 'missing'
pending|status = 'pending'
provisional|provisional
late|late_days
excused|excused
unsteady|student_id = 's0017'
finding|student_id IN (SELECT student_id FROM findings WHERE rule <> 'late')
b11|total >= 100 AND total < 110
END
    same "$(in_page 'shown("#filter, button").length')" 0

    devtools Page.navigate "{\"url\": \"file://$STAFF/compare.html\"}"
    await_text 'shown("[target=left]").length' 32
    in_page 'shown("[target=left]")[0].focus()'
    press Enter Tab Tab Tab Enter
    await_frames 's0001.html s0002.html'
}

@test "the filter knows names, ids, pseudonyms, states and findings, and a key does not scroll the page" {
    visit "$STAFF/index.html"
    finds() { same "$(in_page "search('$1') && ids('#overall').split(' ').sort().join(' ')")" "$2"; }
    finds '示例 22' s0022
    finds 'NOT built' s0007
    finds finding 's0005 s0008 s0015 s0018 s0019 s0022'
    finds violation 's0005 s0015'
    finds 11 s0011
    finds 'owls, s0001' 's0001 s0012 s0013'
    finds "$(listed "SELECT pseudonym FROM students WHERE id = 's0020'")" s0020
    same "$(in_page 'search("nobody") + search("")')" '0 found'

    in_page '$("#filter").focus(), scrollTo(0, 600), painted()'
    press s 0 0 2 0
    same "$(in_page 'painted().then(() => [scrollY, $("#found").value, ids("#overall")])')" '600,1 found,s0020'

    visit "$STAFF/times.html?q=s0001"
    same "$(in_page '[ids("#times"), document.querySelectorAll("svg .found").length]')" s0001,6
}

@test "Back restores sort, filter and place, and so does the address alone" {
    visit "$STAFF/index.html"
    in_page 'choose("#overall button", "attention")'
    press Enter Enter
    in_page '$("#filter").focus()'
    press s a m p l e
    local state='[$("#filter").value, $("[aria-sort]").ariaSort, scrollY, $(".sheet").scrollTop, ids("#overall")]'
    local before address
    before=$(in_page "scrollTo(0, 500), \$('.sheet').scrollTo(0, 300), $state")
    same "$before" "sample,ascending,500,300,$(listed "SELECT student_id FROM grades
        LEFT JOIN (SELECT student_id, base AS earned FROM problem_results WHERE problem = 'attention') USING (student_id)
        WHERE name LIKE 'Sample%' OR team <> '' ORDER BY earned NULLS LAST, rank NULLS LAST, student_id")"
    in_page 'shown("#overall tbody th a")[10].click()' || true
    arrive '*/students/*'
    go_back '*/index.html?*'
    same "$(in_page "$state")" "$before"

    address=$(in_page location.search)
    visit "$STAFF/cases.html"
    visit "$STAFF/index.html$address"
    same "$(in_page "$state")" "$before"

    in_page '$("[href=\"#only-missing\"]").click()'
    same "$(in_page 'search("s00"), ids("#overall")')" s0009
    go_back '*/index.html?*q=sample*'
    same "$(in_page "$state")" "$before"

    visit "$STAFF/index.html?sort=overall.99.x+nothing&at=page.x+other.1.1"
    same "$(in_page '[$("#filter").value, shown("#overall tbody tr").length]')" ,32
}

@test "the keyboard leads from a case to a student, to a ruling's command, and to a comparison" {
    visit "$STAFF/index.html"
    press Tab Tab Tab Tab Enter
    arrive '*/cases.html'
    press Tab Tab Tab Tab Tab Tab Tab Tab Tab t i m e d - d e c o d e ' ' h i d
    press Tab Tab Tab Tab Tab Tab Tab Tab Enter
    arrive '*/cases/*'
    contains "$(in_page 'words("h1, #times")')" 'attention/timed-decode Student'
    contains "$(in_page 'words("#times tbody tr:first-child")')" cycles
    contains "$(in_page 'words(".figures")')" 'Worth 0.61 points + 3.33 bonus'
    follow '#times a' 'Student 5' '*/students/s0005.html'

    in_page 'shown(".tools input")[1].focus()'
    press i t "'" s ' ' '$' x Tab Enter
    local command
    command=$(in_page 'getSelection().toString()')
    eval "set -- $command"
    same "${*:2:5}" "dismiss s0005 kth/not_on_gpu --reason it's \$x"

    follow a 'Compare with' '*/compare.html?left=s0005'
    in_page '$("[name=right]").focus()'
    press s 0 0 2 0 Tab s Tab Enter
    arrive '*right=s0020&part=source*'
    await_frames 's0005.html#source s0020.html#source'
    visit "$STAFF/compare.html?left=../../grades&right=Student+32"
    await_frames s0032.html
}

@test "every kind of page fits 320 px and more in a wide font, and names stay in view" {
    local page width
    for page in index matters marking cases grid times compare cases/{1,51} findings/gpu_share \
        students/s00{01,03,05,07,20,24} ../term/index; do
        visit "$(realpath "$STAFF/$page.html")"
        for width in 320 650; do
            window_size $width 700
            same "$page at $width: $(in_page 'overflow()')" "$page at $width: 0"
        done
    done

    window_size 320 700
    visit "$STAFF/times.html"
    in_page '$(".sheet").scrollIntoView(), $(".sheet").focus()'
    press ArrowRight
    await_text '$(".sheet").scrollLeft > 0' true
    same "$(in_page '(() => {
        $(".sheet").scrollTo(200, 100);
        const { left, top } = $(".sheet").getBoundingClientRect();
        return [20, 200].map((down) => document.elementFromPoint(left + 20, top + down).closest("th").parentNode.parentNode.tagName);
    })()')" THEAD,TBODY
}

@test "the term's page sorts, and its counts lead to their students" {
    visit "$RESULTS/term/index.html"
    in_page 'choose("button", "Term")'
    press Enter
    same "$(in_page 'ids("#overall").split(" ")[0]')" "$(listed 'SELECT student_id FROM grades WHERE rank = 1')"
    follow '.figures a' 2 '*#only-pending'
    same "$(in_page 'ids("#overall")')" 's0023 s0024'
}
