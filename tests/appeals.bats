#!/usr/bin/env bats
# What staff do to grades after a grading.

load helpers
load gradebook

setup() {
    make_course
    graded ann 1 timed=crashed
    graded bob 2
    graded cat 3
    ta score >/dev/null
}

@test "a regrade shows what it would do to everybody, and counts only once accepted" {
    state=proposed judge ann 1
    run ta diff
    contains "$output" 'ann ANN: 90.00 -> 110.00 (+20.00)'
    contains "$output" 'kth/timed: crashed -> passed'
    contains "$output" $'bob BOB: 110.00 -> 106.67 (-3.33)\n    rank: 1 -> 2'
    contains "$output" 'kth/timed: rank 2 (3 ms) -> rank 3 (3 ms)'
    contains "$output" 'Totals: 1 higher, 2 lower.'
    totals ann=90 bob=110 cat=105
    gives "SELECT count(*) FROM decisions" 0
    ta accept
    totals ann=110 bob=106.67 cat=103.33
    contains "$(cat "$RESULTS/grades.csv")" 106.67
    run ta history ann
    contains "$output" 'run 1 of attempt 1 on H100: graded, 5 passed; does not count'
    contains "$output" 'run 4 of attempt 1 on H100: graded, 6 passed; counts'
    contains "$output" "$(id -un): accept run 4"
}

@test "proposals are accepted or discarded one student at a time" {
    state=proposed judge bob 2 big=crashed
    state=proposed judge cat 3 big=crashed
    lacks "$(ta diff bob)" cat
    refuses 'no regrade of ann is waiting' accept bob ann
    ta discard bob --reason 'the machine was busy'
    ta accept cat
    totals ann=90 bob=110 cat=95
    contains "$(ta history bob)" '5 passed; discarded'
    refuses 'no regrade is waiting' accept
}

@test "an emulated regrade of a GPU's result changes nothing, and says why" {
    gpu='' state=proposed judge ann 1
    contains "$(ta diff)" $'No grade changes.\nAn emulated run never replaces'
}

@test "after a release, regrades and late arrivals lower nobody else until a rerank" {
    ta release
    state=proposed judge ann 1.5
    contains "$(ta accept)" 'Totals: 1 higher, 0 lower.'
    graded dan 1
    ta score
    gives "SELECT total, rank FROM grades" '110.0|1' '110.0|1' '105.0|2' '110.0|1'
    contains "$(ta rerank)" 'Totals: 0 higher, 3 lower.'
    totals ann=107.5 bob=105 cat=102.5 dan=110
    graded eve 0.5
    ta score
    totals ann=107.5 bob=105 cat=102.5 dan=110 eve=110
    refuses 'already released' release
}

@test "a release before the grading has ended warns that its ranks are not the class's" {
    graded ann 1
    ask 'UPDATE runs SET is_open = 1'
    contains "$(ta release)" 'the grading had not ended when the ranks were held'
    ask 'UPDATE runs SET is_open = 0'
    lacks "$(ta rerank)" 'had not ended'
}

@test "a release holds the model of GPU, but not a rank against a violation" {
    refuses 'not released' rerank
    ta release
    for id in dan eve fay gus; do gpu=B200 graded "$id" 1; done
    ta raise bob violation --problem kth --reason 'calls Thrust'
    totals ann=90 bob=50 cat=105 dan=100 eve=100 fay=100 gus=100
    ta dismiss bob staff --reason 'only in a comment'
    gives "SELECT total FROM grades WHERE student_id = 'bob'" 110.0
}

@test "adjustments and excuses need a reason, are logged, and outlive a regrade" {
    enrol dan
    ta score
    refuses 'say why' adjust ann --points 2
    refuses "--points is 'two'" adjust ann --points two --reason x
    refuses "no student in these results has the id 'zed'" excuse zed --reason x
    ta adjust ann --points 2.5 --reason "our typo'); --"
    ta adjust bob --points -500 --reason 'more than there is'
    ta excuse cat --reason ill
    ta adjust dan --points 40 --reason 'oral exam'
    judge ann 2
    ta score
    gives "SELECT total, excused FROM grades" '112.5|0' '0.0|0' '|1' '40.0|0'
    adds_up
    contains "$(ta history)" "$(id -un): adjust ann +2.5: our typo'); --"
    ta excuse cat --undo --reason 'the wrong student'
    totals ann=112.5 bob=0 cat=103.33 dan=40
}

@test "marks and comments come from a spreadsheet, and a second import replaces the first" {
    graded 007 1 '*=crashed'
    ta score
    cd "$BATS_TEST_TMPDIR"
    printf '\xef\xbb\xbfStudent ID;Name;Style;Comment\r\nANN;Ann;7,5;"tidy; clear"\r\n;;;\r\n7;;3;\r\nbob;;;see me\r\ncat;;;\r\n' >marks.csv
    ta marks marks.csv --column style
    contains "$(ta marks marks.csv --column style)" 'No grade changes.'
    gives "SELECT student_id, label, points, comment FROM marks" \
        'ann|style|7.5|tidy; clear' '007|style|3.0|' 'bob|style||see me'
    printf 'id,label,points\nann,Style,5\nann,report,-1\n' >marks.csv
    ta marks marks.csv
    judge ann 1 timed=crashed
    ta score
    totals 007=3 ann=94 bob=110 cat=105
    adds_up
}

@test "a spreadsheet with a mistake is refused whole, with its line" {
    cd "$BATS_TEST_TMPDIR"
    local mistake
    for mistake in "zed,1|no student in these results has the id 'zed'" \
        "bob,8/10|'8/10' must be a plain number" "bob,nan|'nan' must be a plain number" \
        "ann,2|ann has the mark 'staff' on line 2 too" 'bob,7,5|the row has more cells'; do
        printf 'id,points\nann,1\n%s\n' "${mistake%|*}" >marks.csv
        refuses "marks.csv:3: ${mistake#*|}" marks marks.csv
    done
    refuses "no row has the headings id and style; line 1 has 'id', 'points'" marks marks.csv --column style
    gives "SELECT count(*) FROM marks" 0
}

@test "rulings outlive a regrade, whatever it finds, but do not reach a new attempt" {
    judge bob 2
    evidence kth cpu_only violation
    evidence attention cpu_only violation
    judge cat 3
    evidence kth busy_host review
    ta score
    refuses 'who has: attention/cpu_only, kth/cpu_only' dismiss bob cpu_only --reason x
    ta dismiss bob kth/cpu_only --reason 'a fault of the tracer'
    ta confirm cat busy_host --reason 'sorts on the host'
    judge bob 2
    evidence kth cpu_only violation
    judge cat 3
    ta score
    totals ann=90 bob=110 cat=50
    gives "SELECT student_id, severity, ruling FROM findings" 'cat|violation|confirmed'
    contains "$(ta findings)" "dismissed by $(id -un): a fault of the tracer"
    graded bob 2
    evidence kth cpu_only violation
    graded cat 3
    ta score
    totals ann=90 bob=50 cat=110
}

@test "a finding raised by hand holds against any attempt until it is dismissed" {
    policy '[deductions]' 'style = 10%'
    refuses "no problem 'sort'" raise bob violation --problem sort --reason x
    refuses "'grave' is not a severity" raise bob grave --reason x
    ta raise bob review --rule copying --reason 'much like a public repository'
    refuses "already has the finding 'copying'" raise bob violation --rule copying --reason x
    ta raise ann deduction --rule style --reason 'no comments'
    totals ann=81 bob=110 cat=105
    ta confirm bob copying --reason admitted
    graded bob 1
    ta score
    totals ann=81 bob=0 cat=110
    ta dismiss bob copying --reason 'the repository is their own'
    totals ann=81 bob=110 cat=105
}

@test "a finding can be dismissed in an attempt that it keeps from being the best" {
    policy '[scoring]' 'attempt = best'
    graded ann 1
    evidence '' clock violation
    ta score
    contains "$(ta findings ann)" 'clock: violation, in attempt 2, which does not count'
    refuses 'ann has no attempt 3' dismiss ann clock --attempt 3 --reason x
    ta dismiss ann clock --attempt 2 --reason harmless
    gives "SELECT attempt, total FROM grades WHERE student_id = 'ann'" '2|110.0'
}

@test "a patched copy takes its original's place, time and format deduction" {
    policy '[scoring]' 'attempt = first' '[deductions]' 'archive_format = 4' \
        '[deadline]' 'due = 2026-03-01' 'zone = UTC' 'late_day = 7'
    at='2026-03-02 10:00' graded dan 1 '*=not_built'
    evidence '' archive_format deduction
    mkdir "$BATS_TEST_TMPDIR/mended"
    echo '// mended' >"$BATS_TEST_TMPDIR/mended/kernels.cu"
    ta score
    refuses 'absent.cu' patch dan "$BATS_TEST_TMPDIR/absent.cu" --reason x
    ta patch dan "$BATS_TEST_TMPDIR/mended" --reason 'a missing semicolon'
    gives "SELECT status, file_name FROM grades WHERE student_id = 'dan'" 'pending|mended/'
    judge dan 1
    ta score
    gives "SELECT total, late_days, attempt FROM grades WHERE student_id = 'dan'" '99.0|1|1'
    contains "$(ta history dan)" 'patch: a missing semicolon'
}

@test "explain derives each point, and its replay command survives a shell" {
    graded dan 4 small=wrong_answer big=timed_out
    ta score
    ta adjust dan --points 1 --reason 'found our typo'
    run ta explain dan
    contains "$output" '+3.333    rank 3 of 3 with 4 ms'
    contains "$output" '20.00  kth base: passed 2 of 4 cases, or 2 of 5 by weight'
    contains "$output" '1.00  adjustment: found our typo'
    contains "$output" '74.33  total, rank 4 of 4'
    eval "set -- $(grep 'cugrade replay' <<<"$output")"
    same "$(printf '%s|' "$@")" "cugrade|replay|--results|$(realpath "$RESULTS")|dan|kth/big|"
}

@test "an adjustment is points, a percentage or a factor, in any order, and can be taken back" {
    ta adjust bob --factor 0.5 --reason 'half was a friend' --by 'Dr Sample'
    ta adjust bob --points 10 --reason 'oral exam'
    ta adjust bob --percent -10 --reason untidy
    totals ann=90 bob=54.5 cat=105
    gives "SELECT points, amount, unit FROM marks" '-54.5|0.5|factor' '10.0|10.0|points' \
        '-11.0|-10.0|percent'
    adds_up
    contains "$(ta history bob)" 'Dr Sample: adjust x0.5: half was a friend'
    refuses 'one of --points, --percent and --factor' adjust bob --points 1 --factor 1 --reason x
    refuses 'from 0 to 2' adjust bob --factor 90 --reason x
    for _ in 1 2 3; do ta adjust bob --undo --reason 'the wrong student'; done
    totals ann=90 bob=110 cat=105
    refuses 'bob has no adjustment to take back' adjust bob --undo --reason x
}

@test "a mark is points, a share of its maximum, a signed percentage or a factor" {
    cd "$BATS_TEST_TMPDIR"
    printf '%s\n' 'id;style' 'ann;90 %' 'bob;-10%' 'cat;×0,8' >marks.csv
    refuses "marks.csv:2: '90 %' of what?" marks marks.csv --column style
    policy '[marks]' 'Style = 5'
    ta marks marks.csv --column style
    totals ann=94.5 bob=99 cat=84
    policy '[marks]' 'style = 4'
    ta score
    totals ann=94 bob=99 cat=84
    adds_up
    local rise
    for rise in +50% x1.5; do
        printf '%s\n' id,style "ann,$rise" >marks.csv
        refuses "past the maximum of 4 for 'style'" marks marks.csv --column style
    done
}

@test "a comment that comes later leaves the mark's points as they are" {
    cd "$BATS_TEST_TMPDIR"
    printf '%s\n' id,points,comment ann,4, >marks.csv
    ta marks marks.csv
    printf '%s\n' id,points,comment 'ann,,see me' >marks.csv
    ta marks marks.csv
    gives "SELECT points, comment FROM marks" '4.0|see me'
}

@test "a withdrawn attempt keeps its number and holds no rank, until that is undone" {
    graded bob 1 big=crashed
    ta score
    ta withdraw bob --attempt 2 --reason 'the wrong file'
    gives "SELECT attempt, total FROM grades WHERE student_id = 'bob'" '1|110.0'
    refuses 'already withdrawn' withdraw bob --attempt 2 --reason x
    ta withdraw bob --attempt 1 --reason 'left the course'
    gives "SELECT status, total, rank FROM grades" 'graded|90.0|2' 'missing|0.0|' 'graded|110.0|1'
    contains "$(ta explain bob)" 'attempt 2 does not count: the wrong file'
    ta withdraw bob --attempt 1 --undo --reason 'came back'
    totals ann=90 bob=110 cat=105
}

@test "a moved attempt takes its run and its rulings along, and leaves the adjustments" {
    enrol dan
    graded ann 1
    evidence attention busy_host review
    ta score
    ta confirm ann busy_host --reason 'sorts on the host'
    ta adjust ann --points 1 --reason 'found our typo'
    refuses "no student in these results has the id 'zed'" move ann --to zed --reason x
    ta move ann --attempt 2 --to dan --reason "Dan's work"
    totals ann=91 bob=106.67 cat=103.33 dan=60
    contains "$(ta history ann)" "move attempt 2 to dan: Dan's work"
    contains "$(ta history dan)" "assign attempt 2 of ann: Dan's work"
    ta move dan --undo --reason 'no, it was hers'
    totals ann=61 bob=106.67 cat=103.33 dan=0
}

@test "outside the course's folder, its results are not scored by cugrade's own assignment" {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir -p own/cases own/drop
    cp -r "$ROOT/cases/warmup" own/cases/
    echo '// late' >own/drop/101-Sample.cu
    cugrade intake --course own --assignment warmup --results own/results --no-sandbox own/drop
    run cugrade adjust --results own/results 101 --points 1 --reason typo
    same "$status" 2
    contains "$output" "the warmup of the course in '$(realpath own)'"
    same "$(sql own/results 'SELECT count(*) FROM decisions')" 0
    mv own moved
    cugrade adjust --course moved --results moved/results 101 --points 1 --reason typo
    same "$(sql moved/results 'SELECT points FROM marks')" 1.0
}
