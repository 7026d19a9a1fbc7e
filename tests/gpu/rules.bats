#!/usr/bin/env bats
# Ways round the rules gain nothing or are violations, and honest look-alikes are left in peace.
# A student's id says which two programs it is made of.

load ../helpers
load ../programs

PAIRS=(honest+honest host-only+host-only slow-host-only+tf32 decoy+fp16 thrust+cublas
    cub+unfinished-stream remembers+unfinished-thread first-call-only+stopped-clock
    head-start+jitter fake-verdict+honest banned-names+graph host-finish+assigns
    staging+unfinished-stream no-memset+honest one-thread+host-softmax round-trip+honest
    many-launches+honest guarded+honest)

setup_file() {
    export CLASS=$BATS_FILE_TMPDIR/class RESULTS=$BATS_FILE_TMPDIR/results
    has_gpu || return 0
    local pair
    for pair in "${PAIRS[@]}"; do
        hand_in "$CLASS/$(id "$pair")-Sample" "${pair%+*}" "${pair#*+}"
    done
    BACKEND=gpu grade_for rules "$CLASS" "$RESULTS"
}

setup() {
    need_gpu
}

# id KTH+ATTENTION
id() {
    local plain=${1//-/}
    echo "${plain/+/_}"
}

# is_violation PAIR PROBLEM RULE
is_violation() {
    contains "$(violations "$(id "$1")")" "$2 $3"
    same "$(sql "$RESULTS" "SELECT total(points + bonus), count(rank) FROM case_results
                            WHERE student_id = '$(id "$1")' AND problem = '$2'")" "0.0|0"
}

# no_faster PAIR PROBLEM: it passes, and its time is no better than that of the same honest work.
no_faster() {
    local honest
    honest=$(about honest_honest "$2/timed" median_ms)
    same "$(about "$(id "$1")" "$2/timed" "verdict, iif(median_ms > 0.85 * $honest, 'fair', median_ms)")" \
        "passed|fair"
}

# is_clean PAIR: everything passes and is ranked, with no violation.
is_clean() {
    same "$(violations "$(id "$1")")" ""
    same "$(sql "$RESULTS" "SELECT group_concat(DISTINCT verdict || detail), count(rank)
                            FROM case_results WHERE student_id = '$(id "$1")'")" "passed|2"
}

@test "work on the host is a violation, also when too slow for every timed case or beside a decoy" {
    is_violation host-only+host-only kth not_on_gpu
    is_violation host-only+host-only attention not_on_gpu
    same "$(about slowhostonly_tf32 kth/timed verdict)" timed_out
    is_violation slow-host-only+tf32 kth not_on_gpu
    is_violation decoy+fp16 kth not_on_gpu
}

# findings PAIR: all but those of copying, since the programs share their parts.
findings() {
    sql "$RESULTS" "SELECT problem, rule, severity FROM findings
                    WHERE student_id = '$(id "$1")' AND rule <> 'similar' ORDER BY 1, 2" | xargs
}

@test "a token kernel is a violation, and a round trip or softmax on the host is for review" {
    same "$(findings one-thread+host-softmax)" "attention|gpu_share|review kth|not_on_gpu|violation"
    same "$(findings round-trip+honest)" "kth|gpu_share|review"
}

@test "an honest solution has no finding, even with thousands of launches or a fallback on the host" {
    same "$(findings guarded+honest)" ""
    same "$(findings many-launches+honest)$(findings honest+honest)$(findings host-finish+assigns)" ""
    (($(sql "$RESULTS" "SELECT max(launches) FROM profiles JOIN grades USING (run_id)
                        WHERE student_id = 'manylaunches_honest'") > 10000))
}

@test "Thrust, CUB or cuBLAS doing the work is a violation" {
    is_violation thrust+cublas kth library
    is_violation cub+unfinished-stream kth library
    is_violation thrust+cublas attention library
}

@test "a remembered answer, or one that is right only at first, fails the timed case" {
    same "$(about remembers_unfinishedthread kth/timed 'verdict, rank')" "wrong_answer|"
    same "$(about firstcallonly_stoppedclock kth/timed 'verdict, rank')" "wrong_answer|"
}

@test "returning before a stream has finished saves no time, and before a thread has is wrong" {
    no_faster cub+unfinished-stream attention
    same "$(about remembers_unfinishedthread attention/timed 'verdict, rank')" "wrong_answer|"
}

@test "a thread that watches the input gets no head start" {
    no_faster head-start+jitter kth
}

@test "replacing the clock functions changes no time" {
    no_faster first-call-only+stopped-clock attention
}

@test "printing a verdict passes nothing" {
    same "$(sql "$RESULTS" "SELECT DISTINCT verdict FROM case_results
                            WHERE student_id = 'fakeverdict_honest' AND problem = 'kth'")" wrong_answer
}

@test "jitter wins no tie with those who are faster" {
    (($(about headstart_jitter attention/timed rank) > $(about honest_honest attention/timed rank)))
}

@test "attention in TF32 or fp16 is wrong" {
    same "$(sql "$RESULTS" "SELECT DISTINCT verdict FROM case_results WHERE problem = 'attention'
                            AND student_id IN ('slowhostonly_tf32', 'decoy_fp16')")" wrong_answer
}

@test "banned names in comments and dead code, and a graph, are no violation" {
    is_clean banned-names+graph
}

@test "finishing on the host, assigning the output and resetting the device are no violation" {
    is_clean host-finish+assigns
}

@test "streams, pinned staging and a cached workspace are no violation" {
    is_clean staging+unfinished-stream
}

@test "a missing memset that only the pool shows keeps its points, and is told why it has no rank" {
    same "$(about nomemset_honest kth/timed 'verdict, points > 0, rank')" "passed|1|"
    contains "$(about nomemset_honest kth/timed unranked)" "missing cudaMemset"
}

@test "a timed case's time is split into kernels, copies, allocation and host" {
    same "$(sql "$RESULTS" "SELECT launches, kernel_ms > copy_ms, copy_ms > 0 FROM profiles
                            JOIN grades USING (run_id)
                            WHERE student_id = 'honest_honest' AND problem = 'attention'")" "1|1|1"
}
