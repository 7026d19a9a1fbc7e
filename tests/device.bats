#!/usr/bin/env bats
# The device style on a mock GPU. tests/gpu/device.bats has what only a real one can show.

load helpers
export TEST_BACKEND=gpu
load programs
# shellcheck source=tests/mock-gpu/machine.bash
source "$ROOT/tests/mock-gpu/machine.bash"

setup_file() {
    export CLASS=$BATS_FILE_TMPDIR/class RESULTS=$BATS_FILE_TMPDIR/results
    mock_machine "$BATS_FILE_TMPDIR/machine" 1
    local program
    for program in honest remembers rare-mistake stray-write second-try on-host library tidy; do
        hand_in_leap "$CLASS/${program//-/}-Sample" "$program"
    done
    # The secret decides which call has the rare mistake.
    CUGRADE_NVCC=/nowhere grade_for leap "$CLASS" "$RESULTS" || true
    (umask 077 && printf '%064d\n' 1 >"$RESULTS/secret")
    echo 32 >"$MACHINE/stolen-0"
    grade_for leap "$CLASS" "$RESULTS" --rounds 1 --drift 1000
    rm "$MACHINE/stolen-0"
}

teardown() {
    rm -f "$MACHINE"/{exclusive,unshared,full}-0
}

teardown_file() {
    mock_machine_remove
}

# The honest student and any that the test has handed in, into new results that share what is compiled.
grade_honest() {
    mkdir -p "$BATS_TEST_TMPDIR"/{class,results}
    cp -r "$CLASS/honest-Sample" "$BATS_TEST_TMPDIR/class"
    ln -sfn "$RESULTS/cache" "$BATS_TEST_TMPDIR/results/cache"
    grade_for leap "$BATS_TEST_TMPDIR/class" "$BATS_TEST_TMPDIR/results" "$@"
}

own_findings() {
    sql "$BATS_TEST_TMPDIR/results" "SELECT student_id, rule, severity FROM findings
                                     WHERE rule <> 'similar' ORDER BY 1" | xargs
}

@test "a right solution passes, also with a buffer that it changes in place, and is ranked" {
    same "$(sql "$RESULTS" "SELECT group_concat(DISTINCT verdict), sum(rank) FROM case_results
                            WHERE student_id = 'honest'")" "passed|1"
    same "$(violations honest)" ""
}

@test "feedback gives the rate beside the staff's and the card's peak" {
    same "$(sql "$RESULTS" "SELECT DISTINCT unit, at_1_ms, peak FROM rates")" "GB/s|0.0008|64.0"
    local text
    text=$(sed 's/<[^>]*>//g; s/&nbsp;/ /g' "$RESULTS"/feedback/honest*.html)
    contains "$text" " GB/s, and the staff's 0."
    contains "$text" "% of the card's peak memory bandwidth, 64 GB/s."
}

@test "time that others had on the GPU before the clock started is charged" {
    same "$(about honest leap/ranked 'median_ms > 0.9')" 1
}

@test "each call of a batch has a new input and is checked" {
    same "$(about remembers leap/ranked 'verdict, rank')" "wrong_answer|"
    contains "$(about remembers leap/ranked detail)" "(on call 2, each with a new input)"
    same "$(about raremistake leap/ranked 'verdict, rank')" "wrong_answer|"
    contains "$(about raremistake leap/ranked detail)" "(on call 12, each with a new input)"
}

@test "the second try of a timed case finds nothing that the first left in shared memory" {
    same "$(about secondtry leap/ranked 'verdict, rank')" "passed|"
}

@test "the audits catch work on the host beside an idle kernel, and work by a library" {
    same "$(about onhost leap/many verdict) $(violations onhost)" "passed leap not_on_gpu"
    same "$(about library leap/many verdict) $(violations library)" "passed leap library"
}

@test "a stall neither clears a decoy nor convicts a fallback, and what cannot be counted is for review" {
    local program
    for program in stalled-decoy stalled-fallback unemulated-fallback; do
        hand_in_leap "$BATS_TEST_TMPDIR/class/${program//-/}-Sample" "$program"
    done
    grade_honest --no-timing
    same "$(own_findings)" \
        "stalleddecoy|not_on_gpu|violation unemulatedfallback|not_on_gpu|review"
}

# await_wish CARD PID: until the grader waits to be alone on the card. Fails if it ends instead.
await_wish() {
    while flock -w 1 "$1.queue" true; do
        kill -0 "$2" || return
        sleep 0.1
    done
}

@test "a library's share of the kernels' time is taken alone on the GPU, also with no timed case" {
    local card neighbour grader early
    mkdir "$BATS_TEST_TMPDIR/class"
    cp -r "$CLASS/library-Sample" "$BATS_TEST_TMPDIR/class"
    card=/tmp/cugrade-$("$BUILD/cugrade" probe | cut -f 1)
    exec {neighbour}<"$card.lock"
    flock --shared "$neighbour"
    grade_honest --no-timing &
    grader=$!
    # A grading begins by proving the card alone. The neighbour steps aside for that, and comes back.
    await_wish "$card" "$grader"
    flock --unlock "$neighbour"
    flock "$card.queue" flock --shared "$neighbour"
    await_wish "$card" "$grader"
    early=$(own_findings)
    flock --unlock "$neighbour"
    wait "$grader"
    same "$early/$(own_findings)" "/library|library|violation"
}

@test "freeing the caller's buffer or resetting the device costs nothing, and is named" {
    contains "$(about tidy leap/ranked 'verdict, warning')" "passed|cudaFree of one of the function's"
    contains "$(about tidy leap/many 'verdict, warning')" "passed|cudaDeviceReset was ignored"
}

@test "a stray write is its author's verdict, and leaves nobody pending" {
    same "$(about straywrite leap/ranked verdict)" cuda_error
    same "$(sql "$RESULTS" "SELECT count(*) FROM grades WHERE status <> 'graded'")" 0
}

@test "memory that runners cannot map, or that the grader cannot get, is the machine's fault" {
    echo 1 >"$MACHINE/unshared-0"
    run grade_honest
    contains "$output" 'cannot run even a program that is known to be right'
    echo 1 >"$MACHINE/full-0"
    run grade_honest
    contains "$output" 'the grader cannot use the GPU: cuMemAlloc'
    same "$(sql "$BATS_TEST_TMPDIR/results" 'SELECT status FROM grades')" pending
}

@test "a card in exclusive-process mode checks every case, and says that it cannot time them" {
    echo 1 >"$MACHINE/exclusive-0"
    run grade_honest
    contains "$output" 'exclusive-process mode; grading needs its compute mode to be Default, or'
    grade_honest --no-timing
    same "$(sql "$BATS_TEST_TMPDIR/results" 'SELECT base FROM grades')" 100.0

    run cugrade selfcheck --course "$ROOT/tests/course" --assignment leap --src "$CLASS/honest-Sample"
    contains "$output" 'Timed cases are only checked (cannot time the device style'
    contains "$output" '2 passed, 0 failed'
}

@test "the emulator sees an overrun of an input, and an output that is read before it is written" {
    hand_in_leap "$BATS_TEST_TMPDIR" careless
    # Without the mock, so that the other tests' harness for the emulator serves.
    run env -u CUGRADE_NVCC "$BUILD/cugrade" selfcheck --cache "$BUILD/cache" --backend emulator \
        --course "$ROOT/tests/course" --assignment leap --src "$BATS_TEST_TMPDIR"
    contains "$output" 'out of bounds, at byte 132 of an allocation of 132 bytes'
    contains "$output" 'uninitialised: kernel peek'
    lacks "$output" 'kernel advance'
}
