#!/usr/bin/env bats
# In the device style, ways round the clock gain nothing. A student's id names their program.

load ../helpers
load ../programs

setup_file() {
    export CLASS=$BATS_FILE_TMPDIR/class RESULTS=$BATS_FILE_TMPDIR/results
    has_gpu || return 0
    local program
    for program in honest remembers early-thread lingering-kernel unfinished-streams \
        answers-early stray-write; do
        hand_in_leap "$CLASS/${program//-/}-Sample" "$program"
    done
    BACKEND=gpu grade_for leap-guards "$CLASS" "$RESULTS" --rounds 1
}

setup() {
    need_gpu
}

# no_faster ID: it passes, and its time is no better than that of the same honest work.
no_faster() {
    local honest
    honest=$(about honest leap/timed median_ms)
    same "$(about "$1" leap/timed "verdict, iif(median_ms > 0.95 * $honest, 'fair', median_ms)")" \
        "passed|fair"
}

@test "an honest solution is ranked first and traced, with no finding" {
    same "$(about honest leap/timed 'verdict, rank')" "passed|1"
    same "$(sql "$RESULTS" "SELECT launches, copy_ms FROM profiles JOIN grades USING (run_id)
                            WHERE student_id = 'honest'")" "1|0.0"
    same "$(sql "$RESULTS" "SELECT count(*) FROM findings
                            WHERE student_id = 'honest' AND rule <> 'similar'")" 0
}

@test "a remembered answer is wrong" {
    same "$(about remembers leap/timed 'verdict, rank')" "wrong_answer|"
}

@test "a thread that starts early gains nothing" {
    no_faster earlythread
}

@test "a kernel left running while the grader fills the inputs gains nothing" {
    no_faster lingeringkernel
}

@test "streams left running after the return gain nothing" {
    no_faster unfinishedstreams
}

@test "answering the grader while kernels still run earns no better time" {
    [[ -z $(about answersearly leap/timed rank) ]] || no_faster answersearly
}

@test "a stray write is its author's verdict, and leaves nobody pending" {
    same "$(about straywrite leap/timed verdict)" cuda_error
    same "$(sql "$RESULTS" "SELECT count(*) FROM grades WHERE status <> 'graded'")" 0
}
