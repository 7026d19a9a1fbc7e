#!/usr/bin/env bats
# The term report, over two assignments of 100 base points each.

load helpers
load gradebook

setup() {
    make_course
    cd "$BATS_TEST_TMPDIR" || return
    printf '%s\n' '[term]' 'title = Spring <b>' '[assignment first]' 'weight = 30' \
        '[assignment second]' 'weight = 10' >term.ini
}

# keep_as NAME: scores what is in $RESULTS, moves it to results/NAME, and starts anew.
keep_as() {
    ta score >/dev/null
    ask "UPDATE settings SET value = '$1' WHERE key = 'assignment'"
    mkdir -p results
    mv "$RESULTS" "results/$1"
    make_course
}

rows() {
    tail -n +2 results/term/term.csv | tr -d '\r'
}

@test "weights, bonus, missing, excused, pending, provisional and unlisted all count as stated" {
    graded ann 1
    graded bob 1 'plain=crashed' 'timed=crashed'
    enrol cyd
    graded dee 1 timed=crashed
    graded eve 1 timed=crashed
    graded fay 1 timed=crashed
    keep_as first
    graded ann 1 'wide=crashed' 'plain=crashed'
    gpu='' graded bob 1 timed=needs_gpu
    graded cyd 1 timed=crashed
    enrol dee
    ta score >/dev/null
    ta excuse dee --reason ill >/dev/null
    hand_in eve
    keep_as second
    run cugrade term
    contains "$output" "Students: 6, of whom 1 pending, 1 provisional and 1 not in every"
    same "$(head -n 1 results/term/term.csv)" $'\xEF\xBB\xBFstudent_id,name,percent,notes,first,second\r'
    same "$(rows)" "ann,ANN,97.5,,110,60
bob,BOB,73.75,second provisional,65,100
cyd,CYD,22.5,first missing,0,90
dee,DEE,90,second excused,90,
eve,EVE,,second pending,90,
fay,FAY,67.5,second unlisted,90,0"
    same "$(find results/term -perm /007)" ""
}

@test "an id that lost its zeros or changed its case is one student, unless a roster has both" {
    graded 007 1 timed=crashed
    graded Ann 1 timed=crashed
    graded 01 1 timed=crashed
    enrol 1
    keep_as first
    graded 7 1 timed=crashed
    graded ann 1 timed=crashed
    graded 1 1 timed=crashed
    keep_as second
    cugrade term
    same "$(rows | sed s/^Ann/ann/)" "007,7,90,,90,90
01,01,67.5,second unlisted,90,0
1,1,22.5,first missing,0,90
ann,ANN,90,,90,90"
}

@test "out_of and results say what full marks are and where grades lie, and names stay text" {
    graded ann 1 timed=crashed
    ask "UPDATE roster_rows SET name = '=1+1, <script>'"
    keep_as first
    mv results/first elsewhere
    printf '%s\n' '[term]' 'title = Spring <b>' '[assignment first]' 'weight = 1' 'out_of = 120' \
        'results = elsewhere' >term.ini
    cugrade term
    same "$(rows)" "ann,\"'=1+1, <script>\",75,,90"
    contains "$(<results/term/index.html)" "<h1>Spring &lt;b&gt;</h1>"
    contains "$(<results/term/index.html)" "<bdi>=1+1, &lt;script&gt;</bdi> <small>ann</small>"
}

@test "a mistake in the plan is named with its line, and writes nothing" {
    refused() {
        run cugrade term
        same "$status" 2
        contains "$output" "$1"
    }
    keep_as first
    refused "term.ini:5: there are no results in"
    ask "INSERT INTO settings (key, value) VALUES ('samples', '1')"
    keep_as second
    refused "holds the sample class"
    printf '%s\n' '[assignment first]' 'weight = lots' >term.ini
    refused "term.ini:2:"
    printf '%s\n' '[first]' >term.ini
    refused "term.ini:1: [first] is not a section"
    printf '%s\n' '[assignment first]' 'weight = 0' >term.ini
    refused "needs an [assignment NAME] with a weight"
    rm term.ini
    refused "there is no 'term.ini'"
    [[ ! -e results/term ]]
}

@test "each assignment spends what those before it have left of the term's late days" {
    local deadline=('[deadline]' 'due = 2026-03-01' 'zone = UTC' 'late_day = 10' 'max_late_days = 4')
    printf '%s\n' '[term]' 'late_days = 3' '[assignment quiz]' 'weight = 1' "results = $RESULTS" \
        '[assignment second]' 'weight = 1' >"$COURSE/term.ini"
    policy "${deadline[@]}"
    cp -r "$CASES" "$COURSE/cases/second"
    at='2026-03-03 10:00' graded ann 1
    at='2026-03-09 10:00' graded bob 1
    ta score
    gives "SELECT late_days, free_late_days, total FROM grades" '2|2|110.0' '8|0|0.0'

    local first=$RESULTS RESULTS=$COURSE/results/second
    ta intake --assignment second --no-sandbox "$(mktemp -d -p .)"
    at='2026-03-04 10:00' graded ann 1
    at='2026-03-04 10:00' graded bob 1
    ta score
    gives "SELECT late_days, free_late_days, total FROM grades" '3|1|90.0' '3|3|110.0'
    contains "$(ta explain ann)" "3 days late, 1 of them free from the term's budget"

    RESULTS=$first ta received bob '2026-03-02 10:00'
    contains "$(cugrade term "$COURSE/term.ini")" 'that 1 student(s) had left for second have changed'
    ta score
    totals ann=90 bob=100

    mv "$first" "$first.old"
    contains "$(ta score 2>&1)" "quiz has no results in '$first'"
    mv "$first.old" "$first"
    ta score
    lacks "$(cugrade term "$COURSE/term.ini")" Warning
    RESULTS=$first ta dismiss ann late --reason 'in hospital'
    contains "$(cugrade term "$COURSE/term.ini")" 'left for second have changed'
    ta score
    totals ann=110 bob=100
}
