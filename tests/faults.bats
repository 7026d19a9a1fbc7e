#!/usr/bin/env bats
# Whatever goes wrong with the machine, no student is blamed and the next grading carries on.

load helpers
# shellcheck source=tests/mock-gpu/class.bash
source "$ROOT/tests/mock-gpu/class.bash"

setup_file() {
    class_prepare "$BATS_FILE_TMPDIR/class" Good Crash Good
}

setup() {
    class_enter
}

teardown() {
    class_leave
}

# Starts a grading, and returns when it has one result and is waiting for the GPU with the next.
begin_and_hold() {
    echo 50 >machine/slow-0
    grade_behind log --jobs 1
    await grep -q '^\[1/' log
    echo 100 >machine/busy-0
    await grep -q 'Another program is using the GPU' log
    rm machine/slow-0
}

ends_in_trouble() {
    status=0
    wait "$GRADER" || status=$?
    same "$status" 2
    contains "$(cat log)" "$1"
    contains "$(cat log)" 'No student is blamed'
    nobody_is_blamed
    (($(pending) > 0))
}

carries_on() {
    grade >log-last
    all_is_well
    await no_strays
}

# privately COMMAND...: runs that in a mount namespace of its own.
privately() {
    unshare --user --map-root-user --mount true || skip 'needs user namespaces'
    unshare --user --map-root-user --mount "$@"
}

@test "kill -9 at random moments changes no grade" {
    run "$ROOT/tests/faults/kills.sh" 4 1
    same "$status" 0
    contains "$output" '4 kills'
}

@test "Ctrl-C keeps what is finished, writes the reports and leaves nothing behind" {
    begin_and_hold
    kill -INT -- "-$GRADER"
    ends_in_trouble interrupted
    same "$(ls -A tmp)" ''
    await no_strays
    [[ -s results/feedback/101.html ]]
    rm machine/busy-0
    carries_on
    lacks "$(cat log-last)" '101 Sample Good:'
}

# bats test_tags=long
@test "a failure does not count if grading was suspended meanwhile" {
    begin_and_hold
    kill -STOP -- "-$GRADER"
    kill -CONT -- "-$GRADER"
    rm machine/busy-0
    wait "$GRADER"
    contains "$(cat log)" '102 Sample Crash: to be tried again'
    all_is_well
}

# bats test_tags=long
@test "a second grading waits and says for whom, while reports can be written and read" {
    begin_and_hold
    first=$GRADER
    grade_behind log-second
    await grep -q "held by .* (process $first)" log-second
    cugrade scoreboard --results results
    contains "$(cat results/grades.csv)" pending
    rm machine/busy-0
    wait "$first"
    wait "$GRADER"
    contains "$(cat log-second)" 'Nothing has changed'
    all_is_well
}

@test "a GPU that is lost mid-run leaves the rest pending" {
    begin_and_hold
    echo 1 >machine/lost-0
    rm machine/busy-0
    ends_in_trouble 'cannot run even a program that is known to be right'
    rm machine/lost-0
    carries_on
}

# bats test_tags=long
@test "of two GPUs one is lost, and the other does its work" {
    mock_machine machine 2
    echo 100 >machine/busy-1
    grade_behind log --jobs 2
    await grep -q 'Another program is using the GPU' log
    echo 1 >machine/lost-1
    rm machine/busy-1
    wait "$GRADER"
    contains "$(cat log)" 'Leaving a GPU out'
    all_is_well
}

@test "every GPU that is allowed is used, and each sandbox has only its own" {
    mock_machine machine 3
    CUDA_VISIBLE_DEVICES=0,2 privately "$ROOT/tests/faults/with-nodes.sh" 3 \
        "${GRADE[@]}" --no-timing --jobs 2
    same "$(sql results "SELECT DISTINCT output FROM verdicts WHERE case_name = 'few'" |
        sed -n 's/GPU-.*\(.\)$/GPU-\1/p' | sort | paste -sd ,)" \
        '/dev/nvidia0 GPU-0,/dev/nvidia2 GPU-2'
}

@test "without nvcc, new work is pending and earlier grades stay" {
    grade >log
    mock_student drop 104 Good
    CUGRADE_NVCC=/nowhere grade_behind log
    ends_in_trouble 'cannot find nvcc'
    CUGRADE_NVCC=/nowhere run cugrade regrade --results results
    contains "$output" 'The grades stay as they were'
    same "$(pending)" 1
}

# bats test_tags=long
@test "a compiler that breaks mid-run is not taken for a student's typo" {
    PATH=$MACHINE:$PATH begin_and_hold
    printf '#!/bin/sh\nexit 1\n' >machine/gcc
    chmod +x machine/gcc
    rm machine/busy-0
    ends_in_trouble 'cannot build even a program that is known to be right'
}

@test "a full disk under the results loses nothing, wherever it runs out" {
    privately "$ROOT/tests/faults/full-disk.sh" results 0 200 400
    carries_on
}

@test "a full disk under the temporary folder blames nobody" {
    privately "$ROOT/tests/faults/full-disk.sh" tmp 0 16 1500
    carries_on
}

@test "what a power cut has torn is made again" {
    mkdir results/inbox
    head -c 5000 "$CLASS/results/grades.db" >results/inbox/torn-0.db
    : >results/inbox/empty-0.db
    touch -d yesterday results/inbox/.partial-elsewhere-1
    touch "results/.partial-$(uname -n)-4194305"
    carries_on
    contains "$(cat log-last)" 'Dropping the damaged result'
}

@test "a draft is swept once its writer is dead, reaped or not, and not before" {
    # The parent turns into a program that never waits.
    bash -c 'until grep -qsx sleep /proc/$$/comm; do sleep 0.1; done &
             echo $! >writer; exec sleep 30' 3>&- &
    parent=$!
    await test -s writer
    await grep -q ') Z ' "/proc/$(cat writer)/stat"
    touch "results/.partial-$(uname -n)-"{"$(cat writer)",$parent}
    CUGRADE_NVCC=/nowhere run grade
    kill $parent
    same "$(find results -name '.partial-*')" "results/.partial-$(uname -n)-$parent"
}

@test "a sandbox that a kill has stranded is ended, and a shell in the same folder is not" {
    cp /bin/sleep bwrap
    mkdir tmp/cugrade-scratch-orphan
    env -C tmp/cugrade-scratch-orphan "$PWD/bwrap" 30 3>&- &
    stranded=$!
    env -C tmp/cugrade-scratch-orphan sleep 30 3>&- &
    bystander=$!
    await grep -qx bwrap /proc/$stranded/comm
    await grep -qx sleep /proc/$bystander/comm
    CUGRADE_NVCC=/nowhere run grade
    wait $stranded || status=$?
    same "$status" 137
    kill $bystander
}

# The control is timed, the card slows down, and then student 101 hands in.
hand_in_after_slowdown() {
    rm drop/*
    echo 'no archive' >drop/100-Sample.tar.gz
    TIMING=(--rounds 1 --drift 1000)
    grade >log
    mock_student drop 101 Good
    echo 10 >machine/slow-0
}

# bats test_tags=long
@test "the rounds around which the control drifts do not count" {
    hand_in_after_slowdown
    grade_behind log
    await grep -q 'the control drifted' log
    rm machine/slow-0
    wait "$GRADER"
    same "$(sql results 'SELECT min(ms) > 30, max(steady) FROM samples JOIN counting_runs
                         USING (run_id) WHERE round = 0')" '1|0'
    same "$(sql results "SELECT count(*) FROM case_results WHERE median_ms < 30")" 1
}

# bats test_tags=long
@test "a grading gives up on a control that stays off, says so, and the next one takes the time" {
    hand_in_after_slowdown
    grade >log
    rm machine/slow-0
    contains "$(cat log)" 'leaves 1 submission short of steady rounds'
    same "$(grep -c '^Timing 1 submission further' log)" 3
    same "$(sql results "SELECT bonus, provisional FROM grades WHERE student_id = '101'")" '0.0|1'
    grade
    same "$(sql results "SELECT bonus, provisional FROM grades WHERE student_id = '101'")" '10.0|0'
}
