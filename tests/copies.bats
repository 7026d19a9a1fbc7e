#!/usr/bin/env bats
# The comparison of sources, with real and disguised ones in made-up runs.

bats_require_minimum_version 1.5.0
load helpers
load chromium
load gradebook

TRICKS='names comments layout order padding'

setup_file() {
    export MADE_UP=$BATS_FILE_TMPDIR/made-up EXAMPLES=$ROOT/submissions/examples/kth-attention
    export ORDINARY="$EXAMPLES/90000002-Sample Ordinary/src/kernels.cu"
    mkdir "$MADE_UP"
    awk -v count=40 -v folder="$MADE_UP" -f "$ROOT/tests/fixtures/made-up-sources.awk" \
        "$ROOT"/tests/solutions/*/src/kernels.cu "$ROOT"/reference/*/staff/*.cu*
}

setup() {
    make_course
    mkdir -p "$COURSE/kernels/quiz/src"
    cp "$ROOT/kernels/kth-attention/src/kernels.cu" "$COURSE/kernels/quiz/src"
    cd "$BATS_TEST_TMPDIR" || return
}

teardown() {
    chromium_stop
}

# wrote ID FILE...: a judged attempt with these sources.
wrote() {
    local file files=''
    for file in "${@:2}"; do
        files+="INSERT INTO sources SELECT max(id), '${file##*/}', readfile('$file') FROM runs;"
    done
    graded "$1" 1
    ask "DELETE FROM sources WHERE run_id = (SELECT max(id) FROM runs); $files"
}

# disguise FILE TRICKS SEED
disguise() {
    awk -v tricks="$2" -v seed="$3" -f "$ROOT/tests/fixtures/disguise.awk" "$1"
}

# copied ID FILE [TRICKS]
copied() {
    disguise "$2" "${3:-$TRICKS}" "$(cksum <<<"$1" | cut -c1-6)" >"$1.cu"
    wrote "$1" "$1.cu"
}

# crowd FROM TO [FILE...]: students with unrelated sources, to which the files are added.
crowd() {
    local n
    for ((n = $1; n <= $2; n++)); do
        wrote "s$n" "$MADE_UP/$n.cu" "${@:3}"
    done
}

flagged() {
    same "$(ask "SELECT student_id FROM findings WHERE rule = 'similar' ORDER BY 1" | xargs)" "$*"
}

scored() {
    ta score >/dev/null
    flagged "$@"
}

pair_page() {
    echo "$RESULTS/staff/pairs/$(ask "SELECT page FROM similar_pairs WHERE student_id = '$1' LIMIT 1").html"
}

@test "no two of the independently written samples are alike" {
    local folder files count=0
    for folder in "$ROOT"/{submissions/examples/*/*,tests/solutions/*,reference/*/staff}; do
        mapfile -t files < <(find "$folder" -name '*.cu*')
        wrote "s$((++count))" "${files[@]}"
    done
    ((count > 30))
    wrote ann "$ROOT/tests/fixtures/textbook/a.cu"
    wrote bob "$ROOT/tests/fixtures/textbook/b.cu"
    scored
    contains "$(cat "$RESULTS/staff/pairs/index.html")" 'No two sources are alike'
}

@test "copies with new names, comments, layout, order or padding are found, and with all at once" {
    local tricks=(names comments layout order padding) originals=("$ROOT"/tests/solutions/*/src/kernels.cu) i
    for i in 0 1 2 3 4 5; do
        wrote "a$i" "${originals[i]}"
        copied "b$i" "${originals[i]}" "${tricks[i]:-$TRICKS}"
    done
    scored a{0..5} b{0..5}
    gives "SELECT other_id FROM similar_pairs WHERE student_id LIKE 'a%' AND share >= 90
           ORDER BY student_id" b{0..5}
    gives "SELECT count(*), min(severity), max(severity) FROM similar_pairs JOIN findings USING (student_id)" \
        '12|review|review'
    gives 'SELECT DISTINCT base, deductions FROM grades' '100.0|0.0'
}

@test "one copied problem is found beside one's own, and so is a copy that is spread over headers" {
    sed -n '1,/^T kthLargest/p' "$ORDINARY" >kth.cuh
    sed '1,/^T kthLargest/d' "$ORDINARY" >rest.cu
    disguise rest.cu "$TRICKS" 1 >half.cu
    wrote ann "$ORDINARY"
    wrote bob "$MADE_UP/1.cu" half.cu
    scored ann bob
    echo '#pragma once' >>kth.cuh
    wrote bob rest.cu kth.cuh
    scored ann bob
    gives 'SELECT min(share) >= 95 FROM similar_pairs' 1
}

@test "the starter is no match, whole, renamed or with its gaps filled" {
    cp "$ORDINARY" "$COURSE/kernels/quiz/src/kernels.cu"
    wrote ann "$ORDINARY" "$MADE_UP/1.cu"
    wrote bob "$ORDINARY" "$MADE_UP/2.cu"
    copied cy "$ORDINARY" padding
    copied dan "$ORDINARY" names
    copied eve "$ORDINARY" 'names layout'
    scored
    echo >"$COURSE/kernels/quiz/src/kernels.cu"
    scored ann bob cy dan eve
}

@test "in a class of five, what four or five share is left out, and a ring of three, four or five is not" {
    local id
    crowd 1 4 "$ORDINARY"
    crowd 5 5
    scored
    wrote s1 "$MADE_UP/9.cu"
    wrote s4 "$MADE_UP/4.cu"
    wrote s3 "$MADE_UP/3.cu"
    for id in s2 s3 s4 s5; do
        copied "$id" "$MADE_UP/9.cu" 'names order'
        ta score >/dev/null
        gives "SELECT max(student_id), count(*) FROM findings" "$id|${id#s}"
    done
}

@test "in a class of 30, what most share is left out, and neither a whole ring nor a partial one" {
    local id lecture=$ROOT/tests/solutions/split-halves/src/kernels.cu
    crowd 1 16 "$lecture"
    crowd 17 21 "$ORDINARY"
    for id in r{1..9}; do
        copied "$id" "$MADE_UP/40.cu" 'names layout'
    done
    scored r{1..9} s{17..21}
    gives 'SELECT count(DISTINCT ring), count(*) / 2 < 9 * 8 / 2 + 10 FROM pair_sides' '2|1'
}

@test "one's own attempts and a team's are no copies, and only attempts that can count are compared" {
    policy '[scoring]' 'attempt = best'
    enrol ann Red
    enrol bob Red
    wrote ann "$ORDINARY"
    copied ann "$ORDINARY"
    copied bob "$ORDINARY"
    scored
    copied cy "$ORDINARY"
    scored ann bob cy
    contains "$(ta findings cy)" 'of Red'
    ta withdraw cy --attempt 1 --reason 'the wrong file'
    flagged
    same "$(ls "$RESULTS/staff/pairs")" index.html
    ta withdraw cy --attempt 1 --reason 'the right one' --undo
    flagged ann bob cy
}

@test "identical sources are one finding, and have a page too" {
    wrote ann "$ORDINARY"
    wrote bob "$ORDINARY"
    scored
    gives 'SELECT rule FROM findings' identical identical
    contains "$(cat "$(pair_page ann)")" 'byte for byte'
    copied cy "$ORDINARY"
    scored ann bob cy
    same "$(grep -c 'Side by side with .*CY' "$RESULTS/staff/students/ann.html")" 1
}

@test "nothing reaches a student until staff confirm it, and then not who the other is" {
    told() {
        cat "$RESULTS/feedback/$1.html" "$RESULTS"/public/*.html
        ta export gradescope --id "$1"
        ta export autolab --id "$1"
        ask "SELECT * FROM explanations WHERE student_id = '$1'"
    }
    wrote s101 "$ORDINARY"
    copied s202 "$ORDINARY"
    scored s101 s202
    run -1 grep -iE 'similar|matches other|s202' <<<"$(told s101 | sed 's/p-s202//g')"
    ta dismiss s101 similar --reason 'wrote the original'
    ta confirm s202 similar --reason 'admitted'
    run -1 grep -iE 'similar|matches other|the original' <<<"$(told s101)"
    contains "$(told s202)" 'matches other work'
    lacks "$(told s202 | sed 's/p-s101//g')" s101
    totals s101=110 s202=0
    contains "$(cat "$(pair_page s101)")" '>dismissed<'
    contains "$(cat "$(pair_page s101)")" '>confirmed<'

    # The ruling outlasts the pair, and its undoing gives the points back.
    wrote s101 "$MADE_UP/1.cu"
    scored s202
    totals s101=110 s202=0
    ta dismiss s202 similar --reason appeal
    totals s101=110 s202=110
}

@test "a dismissal covers the matches that staff saw, and no later one" {
    wrote ann "$ORDINARY"
    copied bob "$ORDINARY"
    scored ann bob
    ta confirm ann similar --reason 'at first sight'
    ta dismiss ann similar --reason 'wrote the original'
    flagged bob
    ta known "$ORDINARY"
    flagged ann bob
    totals ann=110 bob=110
    lacks "$(cat "$RESULTS/feedback/ann.html")" 'matches other'
    ta known --undo "$ORDINARY"
    flagged bob
    ta known "$ORDINARY"
    ta dismiss ann similar --reason 'published it herself'
    cp "$ORDINARY" renamed.cu
    ta known renamed.cu
    flagged bob
}

@test "after the release, a late copy raises a finding and lowers nobody" {
    wrote ann "$ORDINARY"
    ta release
    copied bob "$ORDINARY"
    scored ann bob
    gives "SELECT total FROM grades WHERE student_id = 'ann'" 110.0
}

@test "known solutions come from earlier results, folders, archives and files, and can be taken out" {
    wrote old "$MADE_UP/1.cu"
    ta score
    cp -r "$RESULTS" 'last term'
    cp "$BATS_FILE_TMPDIR/grades.db" "$RESULTS"
    mkdir -p public/{repo/src,notes}
    cp "$MADE_UP/2.cu" public/repo/src
    tar -cJf public/packed.txz -C "$MADE_UP" 3.cu
    echo 'no archive' >public/torn.zip
    local n
    for n in 1 2 3 4; do
        copied "s$n" "$MADE_UP/$n.cu" 'names layout order'
    done
    crowd 5 5
    scored
    run -0 ta known 'last term' public/ "$MADE_UP/4.cu" --by Tess
    contains "$output" 'Added 2 solutions from public.'
    contains "$output" 'Left out an archive of public/torn.zip'
    gives 'SELECT student_id, other_id, other_name FROM similar_pairs ORDER BY 1' \
        's1||last term/old' 's2||public/repo' 's3||public/packed.txz' "s4||$MADE_UP/4.cu"
    contains "$(cat "$(pair_page s2)")" 'src/2.cu, lines'

    ta known public
    rm -r public 'last term'
    scored s1 s2 s3 s4
    contains "$(ta known)" 'public: 2 to compare with'
    ta known --undo public
    flagged s1 s4
    refuses 'nothing was added' known --undo public
    refuses 'cannot find' known public
    refuses 'is this class' known "$RESULTS"
    mkdir empty
    refuses 'holds no C' known "$MADE_UP/5.cu" empty
    flagged s1 s4
}

@test "code that staff allow is left out" {
    crowd 1 2 "$ORDINARY"
    scored s1 s2
    ta known --allowed "$ORDINARY"
    flagged
    ta known --undo "$ORDINARY"
    flagged s1 s2
}

@test "neither an adjustment nor a new run of the same sources compares again or rewrites a pair" {
    wrote ann "$ORDINARY"
    copied bob "$ORDINARY"
    scored ann bob
    local page before
    page=$(pair_page ann)
    before=$(stat -c '%i %y' "$page")
    ask 'UPDATE pair_sides SET ring = 77'
    ta adjust ann --points 1 --reason effort
    judge bob 2
    ask "UPDATE sources SET path = 'bob.cu', content = readfile('bob.cu') WHERE run_id = 3"
    scored ann bob
    gives 'SELECT DISTINCT ring FROM pair_sides' 77
    same "$(stat -c '%i %y' "$page")" "$before"
    truncate -s 100 "$page"
    ta score
    contains "$(cat "$page")" '</html>'
}

@test "a pair's page keeps code and names as text, and stays under 2 MB" {
    # Every line is another statement, in the signs that cost most to escape.
    awk 'BEGIN { for (i = 0; i < 9000; i++) {
        for (bit = 1; bit < 16384; bit *= 2) printf "a %s ", int(i / bit) % 2 ? "<<" : "&&"
        print "\"<script>\";" } }' >huge.cu
    echo '// another' | cat - huge.cu >other.cu
    wrote ann huge.cu
    wrote bob other.cu
    ask "UPDATE roster_rows SET name = '<script>x</script>'"
    scored ann bob
    contains "$(cat "$(pair_page ann)")" 'too long to show'
    run -1 grep -r '<script>[x"&]' "$RESULTS/staff/pairs"
    same "$(find "$RESULTS/staff/pairs" -size +2000000c)" ''
}

@test "a long list of pairs is split into pages that lead to each other" {
    graded ann 1
    ta score
    ask "INSERT INTO pair_sides SELECT 'p' || pair.value, side.value, 'ann', 1, 0, 50, 200, pair.value, 0, 0, ''
         FROM generate_series(1, 601) pair, generate_series(0, 1) side"
    ta scoreboard >/dev/null
    cd "$RESULTS/staff/pairs"
    same "$(grep -c 'Side by side' index{,-2,-3}.html | xargs)" 'index.html:300 index-2.html:300 index-3.html:1'
    same "$(grep -o 'href="index[^>]*' index-2.html | xargs)" \
        'href=index.html href=index-2.html aria-current=page href=index-3.html'
}

@test "in Chromium the list filters and leads to a pair, which is side by side and fits a phone" {
    chromium_path >/dev/null || skip "needs Chromium"
    wrote ann "$ORDINARY"
    copied bob "$ORDINARY"
    wrote cy "$MADE_UP/1.cu"
    copied dan "$MADE_UP/1.cu" names
    ask "UPDATE roster_rows SET name = printf('%.90c', 'W') WHERE student_id = 'bob'"
    scored ann bob cy dan
    chromium_start
    window_size 1200 700
    visit "$RESULTS/staff/pairs/index.html"
    same "$(in_page 'shown(".ring").length + "," + (search("bob"), shown(".ring").length)')" 2,1
    in_page 'choose(".pairs > li > a", "Side by side")' >/dev/null
    press Enter
    arrive "file://*/$(basename "$(pair_page ann)")"
    local boxes='[...shown(".passage")[0].children].map((e) => e.getBoundingClientRect())'
    same "$(in_page "(([a, b]) => a.top === b.top && a.right <= b.left)($boxes)")" true
    contains "$(in_page 'words(".passage .side-0 mark")')" '__global__ void bitonic_step_kernel'
    contains "$(in_page 'words(".passage .side-1")')" spare
    lacks "$(in_page 'words(".passage .side-1 mark")')" spare
    window_size 320 700
    same "$(in_page 'overflow()')" 0
    go_back '*/index.html?q=bob'
    same "$(in_page 'overflow()')" 0
}

@test "the commands in docs/copies.md work" {
    wrote 16337001 "$ORDINARY"
    copied 16337002 "$ORDINARY"
    scored 16337001 16337002
    mkdir -p spring/results course/public-solutions
    cp -r "$RESULTS" spring/results/kth-attention
    cp "$MADE_UP/1.cu" course/public-solutions
    cp "$MADE_UP/2.cu" course/lecture-5.cu
    cd course
    eval "$(sed -n 's/^cugrade /ta /p' "$ROOT/docs/copies.md")"
    totals 16337001=110 16337002=0
    gives 'SELECT DISTINCT collection, is_allowed FROM known_solutions ORDER BY 1' \
        '../spring/results/kth-attention|0' 'lecture-5.cu|1'
}
