#!/usr/bin/env bats
# Grading through a real Slurm, which with-cluster.sh starts. Its two nodes have a mock GPU each, and
# the login node has neither GPU nor nvcc.

load ../helpers
load ../server
# shellcheck source=tests/mock-gpu/class.bash
source "$ROOT/tests/mock-gpu/class.bash"

# A job has two students, and the second keeps it busy while a test disturbs it. A failed build is
# never cached, so only the first test has the typo.
setup_file() {
    class_prepare "$BATS_FILE_TMPDIR/class" Wrong Good Crash Slow Typo
}

setup() {
    mkdir "$BATS_TEST_TMPDIR/a TA's course"
    cd "$BATS_TEST_TMPDIR/a TA's course" || return
    class_copy
    rm drop/*Typo*
    printf '%s\n' '[slurm]' 'partition = teaching' 'account = hpc101' 'submissions_per_job = 2' \
        >>cases/twice/assignment.ini
    mock_machine "$CLUSTER/node1" 1
    mock_machine "$CLUSTER/node2" 1
    unset LD_LIBRARY_PATH
    export CUGRADE_NVCC=/nowhere
    GRADE+=(--slurm --jobs 1)
}

teardown() {
    stop_server
    cat log* results/slurm/logs/*.log 2>/dev/null || true
    scancel --me
    await queue_is_empty
    for MACHINE in "$CLUSTER"/node[12]; do
        mock_machine_remove
        rm -r "$MACHINE"
    done
}

queue_is_empty() {
    [[ -z $(squeue --noheader) ]]
}

running_jobs() {
    squeue --noheader --array --states=running --format=%i
}

# every_card NAME NUMBER
every_card() {
    echo "$2" | tee "$CLUSTER"/node{1,2}/"$1-0" >/dev/null
}

# Starts a grading whose jobs are slow, and returns when they have a first result.
begin_slowly() {
    every_card slow 300
    grade_behind log
    await grep -q '^\[1/4\]' log
}

finish() {
    every_card slow 0
    wait "$GRADER"
    await queue_is_empty
}

@test "a class gets the same verdicts through Slurm as locally, from both nodes" {
    cp "$CLASS"/drop/*Typo* drop
    run grade
    same "$status" 0
    contains "$output" 'Submitted 3 jobs'
    contains "$output" 'on node1'
    contains "$output" 'on node2'
    contains "$(scontrol show job --oneliner | tail -n 1)" 'Account=hpc101'
    await queue_is_empty
    all_is_well

    run grade
    contains "$output" 'Nothing has changed'
    lacks "$output" Submitted
}

@test "a job that is cancelled midway is run again, and counted once" {
    begin_slowly
    scancel "$(running_jobs | head -n 1)"
    finish
    same "$(sed -n '/^Judging 4/,$p' log | grep -o '^Submitted . jobs\?' | paste -sd ,)" \
        'Submitted 2 jobs,Submitted 1 job'
    all_is_well
}

# bats test_tags=long
@test "a job that Slurm requeues is waited for, and counted once" {
    begin_slowly
    scontrol requeue "$(running_jobs | head -n 1)"
    finish
    contains "$(cat results/slurm/logs/*.log)" REQUEUE
    same "$(sed -n '/^Judging 4/,$p' log | grep -c ^Submitted)" 1
    all_is_well
}

@test "the work of a node that goes down is done by the other" {
    begin_slowly
    scontrol update NodeName=node1 State=down Reason=test
    finish
    scontrol update NodeName=node1 State=resume
    contains "$(cat "$CLUSTER/slurmctld.log")" 'failure of node node1'
    all_is_well
}

# bats test_tags=long
@test "while squeue does not answer, nothing is submitted twice" {
    mkdir bin
    PATH=$PWD/bin:$PATH begin_slowly
    every_card busy 100
    ln -s /bin/false bin/squeue
    await grep -q 'Slurm does not answer' log
    rm bin/squeue
    every_card busy 0
    finish
    same "$(sed -n '/^Judging 4/,$p' log | grep -c ^Submitted)" 1
    all_is_well
}

@test "after Ctrl-C, a logout or kill -9 the same jobs are picked up" {
    begin_slowly
    every_card busy 100
    for signal in INT HUP KILL; do
        kill -s $signal -- "-$GRADER"
        wait "$GRADER" || true
        nobody_is_blamed
        grade_behind log-after-$signal
        await grep -q '^Slurm: . running' log-after-$signal
    done
    every_card busy 0
    finish
    contains "$(cat log)" 'the jobs go on'
    contains "$(cat log-after-KILL)" "Picking up the jobs $(grep -o 'cugrade-[0-9a-f]\{10\}' log | tail -n 1)"
    lacks "$(cat log-after-*)" Submitted
    all_is_well
}

# bats test_tags=long
@test "a regrade that was left is picked up, and not begun again" {
    grade
    GRADE=("$BUILD/cugrade" regrade --cache "$BUILD/cache" --results results --slurm)
    begin_slowly
    kill -9 "$GRADER"
    every_card slow 0
    await queue_is_empty
    run grade
    same "$status" 0
    lacks "$output" Submitted
    same "$(sql results "SELECT count(*) FROM runs WHERE state = 'proposed'")" 4
}

# bats test_tags=long
@test "jobs for cases that have changed since are cancelled" {
    begin_slowly
    kill -9 "$GRADER"
    run cugrade grade --assignment twice --submissions drop --results results
    contains "$output" 'SLURM=1 picks them up'
    sed -i 's/n = 8/n = 9/' cases/twice/public.ini
    every_card slow 0
    run grade
    same "$status" 0
    contains "$output" 'Cancelling the jobs'
    same "$(sql results 'SELECT count(*), count(DISTINCT cases_version) FROM counting_runs
                         JOIN runs ON runs.id = run_id')" '4|1'
}

@test "a batch of another version is refused here, and dropped under Slurm" {
    begin_slowly
    kill -9 "$GRADER"
    scancel --me
    await queue_is_empty
    every_card slow 0
    sqlite3 results/slurm/batch "UPDATE slurm_nodes SET version = '0.0.1'"
    run cugrade grade --assignment twice --submissions drop --results results
    same "$status" 2
    contains "$output" "slurm/batch' is damaged, or from another version of cugrade"

    # Version 0.1.0 wrote texts that end with a NUL.
    printf '%s\0' 0.1.0 cugrade-0123456789 grade | tee results/slurm/nodes >results/slurm/batch
    run grade
    same "$status" 0
    contains "$output" "Dropping an earlier grading's batch"
    contains "$output" 'Sending a job to see'
    await queue_is_empty
    all_is_well
}

@test "the work of a node whose GPU is lost goes to the other" {
    begin_slowly
    echo 1 >"$CLUSTER/node1/lost-0"
    finish
    contains "$(cat log)" 'Trouble on node1: the GPU'
    all_is_well
}

# bats test_tags=long
@test "with every GPU lost the rest stays pending" {
    begin_slowly
    every_card lost 1
    wait "$GRADER" || status=$?
    same "$status" 2
    contains "$(cat log)" 'No student is blamed'
    (($(pending) > 0))
    nobody_is_blamed
}

# bats test_tags=long
@test "a node with another model of GPU judges nobody" {
    echo 2 >"$CLUSTER/node2/model-0"
    run grade
    same "$status" 0
    contains "$output" 'choose one kind with gres or constraint'
    same "$(sql results 'SELECT count(DISTINCT gpu) FROM runs')" 1
    await queue_is_empty
    all_is_well
}

# bats test_tags=long
@test "the staff run, the control and further timing go through Slurm, and a slow node shows" {
    rm drop/10[13]*
    TIMING=()
    grade --no-timing
    grade_behind log --drift 1000
    await grep -q 'the staff solution: 3 of 3' log
    every_card slow 10
    await grep -q 'control drifted.*, on node' log
    finish
    contains "$(cat log)" 'Timing 2 submissions further'
    same "$(sql results 'SELECT max(drift) > 10 FROM controls')" 1
    same "$(sql results "SELECT student_id, rank FROM case_results WHERE case_name = 'timed'
                         ORDER BY 1" | paste -sd ' ')" '102|1 104|2'
}

@test "a request that Slurm refuses says where to mend it" {
    run grade --slurm-options --partition=missing
    same "$status" 2
    contains "$output" 'invalid partition'
    contains "$output" 'The section [slurm]'
    same "$(pending)" 4
    [[ ! -e results/slurm/batch ]]
    grade
}

@test "a student's handout runs selfcheck on a node's GPU" {
    cugrade handout --assignment twice
    home=$BATS_TEST_TMPDIR
    tar xf twice-handout.tar.gz -C "$home"
    printf '%s\n' 'CFLAGS = -O0' 'override EMULATOR_FLAGS = -fPIC' >"$home/twice/cugrade/config.mk"
    run make -C "$home/twice" selfcheck SLURM=1 "SRC=$PWD/drop/102-Sample Good.cu"
    same "$status" 0
    contains "$output" 'Mock GPU'
    run make -C "$home/twice" selfcheck SLURM=1
    contains "$output" wrong_answer
    ((status != 0))
}

# bats test_tags=long
@test "make grade SLURM=1 passes its options on, and can do with the emulator" {
    mkdir class
    cp "$ROOT/kernels/kth-attention/src/kernels.cu" class/1-Sample.cu
    run make -C "$ROOT" grade "BUILD=${BUILD#"$ROOT/"}" SLURM=1 SLURM_OPTIONS=--partition=teaching \
        BACKEND=emulator "SUBMISSIONS=$PWD/class" "RESULTS=$PWD/real"
    lacks "$(scontrol show job --oneliner | tail -n 1)" gpu:1
    same "$status" 0
    same "$(sql real 'SELECT status, backend FROM runs')" 'graded|emulator'
}

@test "the server's queue feeds Slurm, and picks its jobs up after a kill" {
    printf '%s\n' id,name 101,Ann >roster.csv
    export RESULTS=results
    start_server --assignment twice --results results --roster roster.csv --slurm --jobs 1 --drift 1000
    same "$(send 101 twice "$(compgen -G 'drop/101*')")" '303 1'
    await test -e results/practice/slurm/batch
    stop_server KILL
    start_server --assignment twice --results results --slurm --jobs 1 --drift 1000
    await grep -q 'receipt 1: 0 of 1 passed' server.log
    await grep -q '^Judging' server.log
    same "$(visit 101 /a/twice/receipts/1 --header 'Accept: text/plain' | tail -n 1)" \
        '0 of 1 public cases passed'
}
