#!/usr/bin/env bats
# A command writes only the reports that it made stale, and leaves what a full rewrite would.

load helpers
load gradebook

setup() {
    make_course
    graded ann 1
    graded bob 2
    graded cat 3 small=wrong_answer
    ta score
}

# A killed command's drafts stay until the next grading.
as_rewritten() {
    local fresh=$BATS_TEST_TMPDIR/fresh
    rm -rf "$fresh"
    mkdir "$fresh"
    cp "$RESULTS/grades.db" "$fresh"
    cugrade scoreboard --results "$fresh" >/dev/null
    diff -r -x 'grades.db*' -x '*lock' -x manifest -x '.partial-*' "$RESULTS" "$fresh"
}

# step COMMAND ARGUMENT...
step() {
    ta "$@"
    as_rewritten
}

inodes() {
    (cd "$RESULTS" && find feedback staff/{students,cases,cases.html,grid.html,times.html,compare.html} .reports -name '*.html' -printf '%p %i\n' | sort)
}

# replaced COMMAND ARGUMENT...: the students' pages and the kept parts that the command replaces.
replaced() {
    local before
    before=$(inodes)
    ta "$@" >/dev/null
    comm -13 <(echo "$before") <(inodes) | cut -d' ' -f1 | xargs
}

@test "an adjustment replaces one student's pages, and only renumbers those whom they pass" {
    same "$(replaced adjust cat --points 50 --reason effort)" 'feedback/cat.html staff/students/cat.html'
    contains "$(cat "$RESULTS/feedback/ann.html")" '<dd id="rank">2 '
    contains "$(cat "$RESULTS/staff/students/bob.html")" '<dd id="rank">3 '
    as_rewritten
    same "$(replaced score)" ''
    same "$(replaced scoreboard)" "$(inodes | cut -d' ' -f1 | xargs)"
}

@test "staff's decisions leave no stale report" {
    step adjust ann --points -30 --reason late
    step adjust ann --points 30 --reason 'not late after all'
    step excuse bob --reason ill
    graded dan 0.5
    evidence kth cpu_only violation
    step score
    step dismiss dan cpu_only --reason 'it uses the GPU'
    step release
    step adjust cat --points 40 --reason appeal
}

@test "what a ruling or a regrade would change is renewed when only a classmate's time does" {
    graded dan 2.5
    evidence kth cpu_only violation
    state=proposed judge cat 1.5
    step score
    state=proposed judge ann 9
    step score
    step accept ann
    step discard cat
}

@test "new work, new names and a new policy leave no stale report" {
    enrol dan
    step score
    hand_in dan
    step score
    judge dan 1.5 big=crashed
    step score
    # The grid changes, although no time, rank or total does.
    graded dan 1.5 big=wrong_answer
    step score
    gpu='' graded eve 1
    step score
    ask "UPDATE roster_rows SET name = 'Renamed' WHERE student_id = 'bob'"
    step score
    sed -i 's/title = Quiz/title = Exam/' "$CASES/assignment.ini"
    step score
    sed -i 's/n = 8/n = 9/' "$CASES/public.ini"
    step score
}

@test "a team that forms, changes its name and parts leaves no stale report" {
    local team
    enrol dan
    for team in Owls Larks ''; do
        ask "UPDATE roster_rows SET team = '$team' WHERE student_id IN ('bob', 'dan')"
        step score
        step adjust dan --points 7 --reason effort
    done
}

@test "what further timing adds to a run reaches the reports, the staff solution's too" {
    staff_solution 0.5
    step score
    ask "INSERT INTO profiles VALUES (1, 'kth', 'timed', 0.5, 0.25, 0.125, 0.125, 1)"
    step score
    ask "INSERT INTO remarks VALUES (2, 'kth', 'small', 'a remark')"
    step score
    ask "INSERT INTO profiles VALUES (4, 'kth', 'timed', 0.2, 0.1, 0.1, 0.1, 1)"
    step score
    ask "INSERT INTO baselines VALUES (4, 'kth', 'timed', 80, 10, 8, 0)"
    step score
    ask "UPDATE timings SET median_ms = 0.4, low_ms = 0.4 WHERE run_id = 4"
    step score
    # A grading has merged another round, and has not scored it yet.
    ask "UPDATE timings SET high_ms = 2.5, rounds = 4 WHERE run_id = 2"
    step adjust ann --points 1 --reason style
}

# bats test_tags=long
@test "a deleted or damaged report, part or manifest is made again" {
    local file
    for file in feedback/bob.html staff/students/bob.html grades.json public/index.html \
        staff/cases/3.html .reports/{runs.jsonl,public-runs.html,manifest}; do
        rm "$RESULTS/$file"
        step score
        truncate -s 60 "$RESULTS/$file"
        step adjust cat --points 4 --reason style
    done
}

@test "a database from a backup gets its own reports, even after as many changes" {
    cp "$RESULTS/grades.db" "$BATS_TEST_TMPDIR/backup.db"
    ta adjust ann --points 1 --reason 'one reason'
    cp "$BATS_TEST_TMPDIR/backup.db" "$RESULTS/grades.db"
    step adjust ann --points 1 --reason 'another reason'
}

@test "another build of cugrade writes every page anew" {
    cp "$BUILD/cugrade" "$BATS_TEST_TMPDIR"
    ln -s "$BUILD/share" "$BATS_TEST_TMPDIR/share"
    cugrade() { "$BATS_TEST_TMPDIR/cugrade" "$1" --cache "$BUILD/cache" "${@:2}"; }
    same "$(replaced score)" "$(inodes | cut -d' ' -f1 | xargs)"
}

@test "a new rank leaves a backup of hard links as it was" {
    ln "$RESULTS/feedback/ann.html" "$BATS_TEST_TMPDIR/backup.html"
    step adjust cat --points 50 --reason effort
    contains "$(cat "$BATS_TEST_TMPDIR/backup.html")" '<dd id="rank">1 '
}

# bats test_tags=long
@test "an update that is killed before any of its files is made good by the next" {
    strace -o /dev/null true || skip "needs strace"
    local n
    for ((n = 1; ; n++)); do
        run strace -o /dev/null -e inject=/^rename:signal=KILL:when=$n "$BUILD/cugrade" adjust cat \
            --points 50 --reason effort --cache "$BUILD/cache" --course "$COURSE" --results "$RESULTS"
        ((status == 137)) || break
        # The old ranks return, and some pages have the new ones.
        step adjust cat --points -50 --reason undone
    done
    ((n > 7))
}

@test "commands that overlap leave the reports of the last change" {
    local id jobs=()
    for id in ann bob cat; do
        (for points in 20 -45 30; do ta adjust $id --points $points --reason overlap; done) 3>&- &
        jobs+=($!)
    done
    for _ in 1 2 3 4; do ta scoreboard; done
    for id in "${jobs[@]}"; do wait "$id"; done
    as_rewritten
}

@test "a page that cannot be written is reported, and the next update writes them all" {
    RESULTS=$BATS_TEST_TMPDIR/large
    "$ROOT/tests/fixtures/made-up-class.sh" "$RESULTS" 60
    rm -r "$RESULTS"/feedback/*
    mkdir "$RESULTS/feedback/s0002.html"
    run cugrade scoreboard --results "$RESULTS"
    same "$status" 2
    contains "$output" "s0002.html': Is a directory"
    rmdir "$RESULTS/feedback/s0002.html"
    cugrade score --results "$RESULTS"
    same "$(grep -l '</html>' "$RESULTS"/{feedback,staff/students}/* | wc -l)" 120
    as_rewritten
}
