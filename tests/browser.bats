#!/usr/bin/env bats
# The students' pages and the public board in Chromium, over file://, with somebody in every state.
# shellcheck disable=SC2016 # the dollar signs are JavaScript's

load helpers
load chromium

setup_file() {
    chromium_path >/dev/null || skip "needs Chromium"
    export BATS_NO_PARALLELIZE_WITHIN_FILE=true RESULTS=$BATS_FILE_TMPDIR/results
    "$ROOT/tests/fixtures/every-state.sh" "$BATS_FILE_TMPDIR"
    chromium_start
}

teardown_file() {
    chromium_stop
}

setup() {
    window_size 320 640
}

listed() {
    sql "$RESULTS" "$1" | xargs
}

# look_at PAGE: leaves in SEEN what a reader sees there at first. Whatever the page, it fits 320 px
# in a wide font with all of it unfolded, loads nothing, keeps nothing behind a hover, has no link
# that leads nowhere, and speaks in plain words and figures.
look_at() {
    visit "$RESULTS/$1.html"
    SEEN=$(in_page 'words("header, main")')
    same "$1: $(in_page '[overflow(),
        ...shown("pre, article, .summary, .attempts").filter((e) => e.scrollWidth > e.clientWidth + 1),
        ...performance.getEntriesByType("resource"), ...document.querySelectorAll("[title], svg title"),
        ...shown("a[href^=\"#\"]").filter((link) => !$(link.hash)),
        words("main").match(/\d\.?\d*e[+-]\d|\b(timed_out|wrong_answer|cuda_error|needs_gpu|not_built|build_failed|not_on_gpu|gpu_share|archive_format|NaN)\b/) ?? ""
        ].join("")')" "$1: 0"
}

# sees NUMBER TEXT...: on that student's page.
sees() {
    local text
    look_at "feedback/s00$1"
    for text in "${@:2}"; do contains "$SEEN" "$text"; done
}

@test "a page opens with the grade, the losses and the next step, and 54 failures are two groups" {
    sees 20 '51.95 points of 100, plus a bonus of up to 20 for speed Rank in the class 26' \
        'What cost the most kth: 27 cases gave a wrong answer −28.00 attention: 27 cases ended in a CUDA error −21.95' \
        'folder. make selfcheck CASE=kth/example-signed-floats kth 24 of 51 cases passed' \
        'type is float' 'dim is not 32' 'Lines to look at in src/kernels.cu 9 if (i < n'
    visit "$RESULTS/feedback/s0020.html"
    same "$(in_page '[shown(".stack article").length, $("#speed").offsetTop < 3000]')" 2,true
    window_size 1280 720
    same "$(in_page '$("#next").getBoundingClientRect().bottom < innerHeight')" true
}

@test "a finding says the rule, the cost, what to do and its lines, before a ruling and after" {
    sees 05 'kth: a violation of the rules withholds its points −60.00' \
        'The rule The main work must run on the GPU.' 'kth earns 0 of 60 points' \
        'If this finding is a mistake, ask the staff. Lines to look at in src/kernels.cu 7 touch<<<1, 1>>>(); 8 thrust::sort'
    sees 08 'up for review' 'Cost Nothing. It is only flagged'
    sees 15 'The staff confirmed this: the selection is all Thrust' '2 #include <thrust/sort.h> 8 thrust::sort'
    sees 16 'The staff dismissed this: the host only stages the input Cost Nothing.' 'What cost the most Nothing.'
    sees 22 'Wrong kind of archive deduction' 'Cost 2.00 points. What to do Pack your work'
    sees 18 'How the points add up'
    lacks "$SEEN" Findings
}

@test "work without a final grade says why, and counts no cases that did not run" {
    sees 02 '100.00 points provisional' 'This result is not final: it was checked in the emulator' \
        '6 cases have not been checked yet costs nothing'
    sees 07 'Your code did not build' 'make selfcheck Compiler output src/kernels.cu(12): error'
    sees 31 'Your upload could not be used: the archive holds no src/kernels.cu' "make submit ID=s0031 NAME='Sample Student 31'"
    sees 09 '0.00 points' 'No work of yours is on record.'
    sees 11 'Excused Next step None. The staff have excused you from this assignment: in hospital.'
    lacks "$SEEN" ' points'
    sees 23 'No grade yet Next step Wait for the staff' 'Attempt 1 counts not graded'
    lacks "$SEEN" ' of 103'
}

@test "lateness, a team, an adjustment and earlier attempts show, and a name turns no text around" {
    sees 10 'points late' 'What cost the most Late work −20.46' 'Attempt 1 counts late 103 of 103 cases passed'
    sees 12 's0012 · team Sample Owls' "Your team's rank" 'with the highest of its members'
    sees 14 'The staff have added marks or comments' 'From the staff: missed the demo −3.00'
    sees 21 'Attempt 3 counts 93 of 103 cases passed s0021-sample.tar.gz · 2026-03-01 12:50:00 EST Attempt 2 not graded' \
        'Attempt number 3 of 3 counts, by the rule "last".'
    sees 03 WWWW
    lacks "$SEEN" "$(printf '\xe2\x80\xae')"
    same "$(in_page 'getComputedStyle($("h1").firstChild).unicodeBidi')" isolate
}

@test "each time has its rank, the reason, the time to beat and a bonus, and the bonuses add up" {
    sees 17 'The machine was unsteady while this was timed.'
    sees 01 'entries are clearly faster.' 'ms for a better rank' 'cycles for rank 1' 'latency' \
        '128 threads take about 4321 ms'
    local id
    for id in s0001 s0016 s0019; do
        visit "$RESULTS/feedback/$id.html"
        same "$(in_page 'shown(".cards dd > b").reduce((sum, e) => sum + Number(e.innerText), 0).toFixed(2)')" \
            "$(listed "SELECT printf('%.2f', bonus) FROM grades WHERE student_id = '$id'")"
    done
}

@test "the keyboard alone follows a loss to its cases, and unfolds them" {
    visit "$RESULTS/feedback/s0020.html"
    press Tab
    same "$(in_page 'document.activeElement.innerText + getComputedStyle(document.activeElement).outlineStyle')" \
        'kth: 27 cases gave a wrong answersolid'
    lacks "$(in_page 'words("main")')" 'close-floats'
    press Enter
    arrive '*#cases-1'
    press Tab Tab Enter
    contains "$(in_page 'words("#cases-1")')" 'close-floats'
}

@test "every rank on the board follows from the figures beside it, and ties are marked" {
    look_at public/index
    contains "$SEEN" "27 tied $(listed 'SELECT min(pseudonym) FROM grades WHERE rank = 27') 0.00 27 tied"
    local page
    for page in 51 103; do
        look_at "public/speed-$page"
        same "$(in_page '((rows) => [rows.length > 15, rows.every(([rank, , time]) =>
            parseInt(rank) === 1 + rows.filter((other) => parseFloat(other[3]) < parseFloat(time)).length &&
            rank.includes("tied") === rows.filter((other) => other[0] === rank).length > 1)
            ])(shown("#times tbody tr").map((row) => [...row.cells].map((cell) => cell.innerText)))')" true,true
    done
    contains "$SEEN" 'Ranks by latency'
    contains "$SEEN" ' cycles'
}

@test "by keyboard the board finds a pseudonym, sorts and opens a case, and Back keeps all that" {
    window_size 1200 700
    visit "$RESULTS/public/index.html"
    press Tab Tab Tab o l i v e
    same "$(in_page 'painted().then(() => words("#overall tbody th"))')" 'Olive Otter Olive Marten provisional'
    same "$(in_page 'document.querySelectorAll(".times .found").length')" 6
    in_page 'choose("#overall button", "Pseudonym")' >/dev/null
    press Enter
    in_page 'choose("figure a", "All ranks")' >/dev/null
    press Enter
    arrive '*/speed-*'
    same "$(in_page 'words("h1")')" kth/timed-small
    go_back '*/index.html*'
    same "$(in_page '$("#filter").value + ": " + words("#overall tbody th")')" 'olive: Olive Marten provisional Olive Otter'
}

@test "a pseudonym stays in sight while a phone scrolls the times sideways" {
    visit "$RESULTS/public/speed-51.html"
    same "$(in_page '(($(".sheet").scrollLeft = 999), [$(".sheet").scrollLeft > 0,
        $("tbody th").getBoundingClientRect().left >= $(".sheet").getBoundingClientRect().left])')" true,true
}

@test "without JavaScript the board is whole, and offers no filter" {
    devtools Emulation.setScriptExecutionDisabled '{"value": true}' >/dev/null
    devtools Page.navigate "{\"url\": \"file://$RESULTS/public/index.html\"}" >/dev/null
    local seen deadline=$((SECONDS + 60))
    until [[ $(in_page 'document.readyState + location.pathname') == complete*/index.html ]] || ((SECONDS > deadline)); do
        sleep 0.05
    done
    seen=$(in_page '[shown("#overall tbody tr").length, shown("figure").length, shown("input, button").length]')
    devtools Emulation.setScriptExecutionDisabled '{"value": false}' >/dev/null
    same "$seen" 28,6,0
}
