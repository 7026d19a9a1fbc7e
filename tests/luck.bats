#!/usr/bin/env bats
# Answers and times that differ from one try to the next, on a mock GPU.
#
# The cases run in the order few (8), twin (64, public and timed), many (200) and timed (64).

load helpers
# shellcheck source=tests/mock-gpu/class.bash
source "$ROOT/tests/mock-gpu/class.bash"

setup_file() {
    export SCRIPTS=$BATS_FILE_TMPDIR/scripts CLASS=$BATS_FILE_TMPDIR/class
    mkdir -p "$SCRIPTS" "$CLASS"/{drop,results/cache}
    cd "$CLASS" && mock_course || return
    printf '%s\n' '[twice/twin]' 'n = 64' 'timed = yes' >>cases/twice/public.ini
    printf '%s\n' '[limits]' 'call_s = 2' 'timed_call_s = 1' >>cases/twice/assignment.ini
    # Without a staff solution there is no control to wait for.
    rm -r reference/twice/staff
    sed -i '/^checks/a gpu_rules = no' cases/twice/assignment.ini
    echo "#define FOLDER \"$SCRIPTS\"" | cat - "$ROOT/tests/mock-gpu/scripted.cu" >drop/1-Sample.cu
}

setup() {
    class_enter
    rm -f "$SCRIPTS"/*
    TIMING=(--rounds 1 --no-sandbox)
}

teardown() {
    cp -r results/cache "$CLASS/results"
    class_leave
}

# play N SCRIPT...: grades with those scripts.
play() {
    while (($#)); do
        echo "$2" >"$SCRIPTS/script-$1"
        shift 2
    done
    grade >log
}

# of CASE COLUMNS
of() {
    sql results "SELECT $2 FROM case_results WHERE case_name = '$1'"
}

calls() {
    wc -c <"$SCRIPTS/calls-$1"
}

@test "a wrong answer that the same earlier calls do not bring back is not erased by right ones" {
    play 200 w.
    same "$(of many verdict) $(of few verdict) $(of timed rank)" 'wrong_answer passed 1'
    contains "$(of many detail)" 'The answer comes and goes'
}

@test "nor is one that comes back once by chance" {
    play 200 w.w..
    contains "$(of many 'verdict, detail')" 'wrong_answer|element 0'
}

@test "nor is one whose second try crashes" {
    play 200 wc.
    contains "$(of many 'verdict, detail')" 'wrong_answer|element 0'
}

@test "a wrong answer in a fresh process is final, and is told if it comes and goes" {
    play 8 w.
    same "$(of few verdict)" wrong_answer
    contains "$(of few detail)" 'The answer comes and goes'
}

@test "a failure that an earlier case caused costs only that case" {
    play 8 p
    same "$(of few verdict) $(of twin verdict) $(of many verdict) $(of timed rank)" \
        'wrong_answer passed passed 1'
    contains "$(of twin warning)" 'failed after earlier cases'
}

@test "whoever was wrong on the public twin of a ranked case is not ranked on it" {
    play 64 ww.
    same "$(of twin verdict) $(of timed 'verdict, rank')" 'wrong_answer passed|'
    contains "$(of timed unranked)" 'another input of this shape'
    same "$(sql results 'SELECT bonus, provisional FROM grades')" '0.0|0'
}

@test "one wrong sample costs the rank" {
    play 64 ..w.
    same "$(of timed 'verdict, points > 0, rank')" 'passed|1|'
    contains "$(of timed unranked)" 'comes and goes'
}

@test "it costs the points too, if one of the ordinary tries that follow is wrong" {
    play 64 ..w....w.
    same "$(of timed verdict)" wrong_answer
    contains "$(of timed detail)" 'The answer comes and goes'
}

@test "a wrong answer to the traced call costs the rank" {
    play 64 ...w.
    same "$(of timed 'verdict, rank')" 'passed|'
}

@test "a time-out is paid once, for a ranked case and its twin together" {
    play 64 h
    same "$(of twin verdict) $(of timed 'verdict, detail')" \
        'timed_out timed_out|the call took more than 1 s'
    same "$(calls 64)" 2
    contains "$(tail -n 1 log)" 's of time-outs and other failures'
}

@test "a call that hangs only once passes" {
    play 200 h.
    same "$(of many verdict)" passed
}

# bats test_tags=long
@test "a call near its limit is judged by the fastest of three tries" {
    play 200 nnn. 8 n
    same "$(of many verdict) $(of few verdict)" 'passed timed_out'
    contains "$(of few detail)" 's at best, in 3 tries'
}

@test "everybody gets the rounds that were asked for, also after the first two agree" {
    TIMING=(--rounds 4 --no-sandbox)
    play
    same "$(of timed rounds)" 4
    same "$(sql results 'SELECT min(second_slowest_ms BETWEEN median_ms AND high_ms)
                         FROM timings WHERE rounds = 4')" 1
}

@test "a sample that stalls does not end the round of a quick call" {
    sed -i 's/^n = 64/n = 65/' cases/twice/hidden.ini
    play 65 ..s.
    same "$(sql results 'SELECT count(*) >= 3, max(ms) > 100 FROM samples')" '1|1'
}

@test "a second cudaFree fails as it would, and leaves the pool whole" {
    play 64 f
    same "$(of timed 'verdict, rank, unranked')" 'passed|1|'
}
