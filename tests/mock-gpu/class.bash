# A small class on mock GPUs, for tests that disturb its grading and compare the outcome with that
# of an undisturbed one. All of this works in the current folder.

# shellcheck source=tests/mock-gpu/machine.bash
source "$ROOT/tests/mock-gpu/machine.bash"

# What "results" is graded with. A test that is about timing empties TIMING.
GRADE=("$BUILD/cugrade" grade --cache "$BUILD/cache" --assignment twice --submissions drop
    --results results)
TIMING=(--no-timing)

# class_prepare FOLDER KIND...: makes a course there with a student of each kind, and grades it.
class_prepare() {
    local kind id=100
    export CLASS=$1
    mkdir -p "$CLASS"
    (
        cd "$CLASS" || exit
        mock_course
        for kind in "${@:2}"; do
            mock_student drop $((++id)) "$kind"
        done
        mock_machine machine 1
        grade --jobs 1 >log
        mock_machine_remove
    )
}

# Makes the current folder that course again, with nothing graded but everything compiled.
class_copy() {
    cp -r "$CLASS"/{cases,kernels,reference,drop} .
    mkdir -p results tmp
    cp -r "$CLASS/results/cache" results/
    export TMPDIR=$PWD/tmp
}

# For a test's setup: that course in the test's own folder, on a machine with one card.
class_enter() {
    cd "$BATS_TEST_TMPDIR" || return
    class_copy
    mock_machine machine 1
}

# For its teardown: ends a grading that it left behind, and shows the logs.
class_leave() {
    [[ -z ${GRADER:-} ]] || kill -9 -- "-$GRADER" 2>/dev/null || true
    cat log* 2>/dev/null || true
    mock_machine_remove
}

grade() {
    "${GRADE[@]}" "${TIMING[@]}" "$@"
}

# grade_behind LOG OPTION...: starts it in a process group of its own, whose number is $GRADER.
# It heeds every signal, even where the tests run under nohup.
grade_behind() {
    : >"$1"
    env --default-signal setsid "${GRADE[@]}" "${TIMING[@]}" "${@:2}" >"$1" 2>&1 3>&- &
    # shellcheck disable=SC2034
    GRADER=$!
}

# await COMMAND...: returns once that succeeds, and fails after three minutes.
await() {
    local deadline=$((SECONDS + 180))
    until "$@"; do
        ((SECONDS < deadline)) || {
            echo "gave up waiting for: $*" >&2
            return 1
        }
        sleep 0.1
    done
}

# outcome RESULTS: a line for each verdict, finding and base grade of the students who have a result.
outcome() {
    sql "$1" "SELECT student_id, status, base FROM grades WHERE status <> 'pending';
              SELECT student_id, case_name, verdict FROM case_results JOIN grades USING (student_id)
              WHERE status <> 'pending';
              SELECT student_id, rule, severity FROM all_findings WHERE severity = 'violation'" | sort
}

handed_in() {
    find drop -type f -printf '^%f\n' | cut -d - -f 1
}

has_tables() {
    [[ -s results/grades.db && $(sql results 'PRAGMA user_version') != 0 ]]
}

pending() {
    sql results "SELECT count(*) FROM grades WHERE status = 'pending'"
}

# The database is sound, and whatever it says about a student is what the undisturbed one says.
nobody_is_blamed() {
    same "$(sql results 'PRAGMA integrity_check; PRAGMA foreign_key_check')" ok &&
        same "$(comm -23 <(outcome results) <(outcome "$CLASS/results"))" ''
}

# Everybody has the undisturbed result, from one run, and nothing is left lying about.
all_is_well() {
    nobody_is_blamed &&
        same "$(pending)" 0 &&
        same "$(outcome results)" "$(outcome "$CLASS/results" | grep -f <(handed_in))" &&
        same "$(sql results 'SELECT max(n) FROM (SELECT count(submission_id) AS n FROM runs
                                                 GROUP BY submission_id)')" 1 &&
        same "$(find tmp results/inbox -mindepth 1 && find results -name '.partial*')" ''
}

# The graders, workers and sandboxed programs that use this TMPDIR.
strays() {
    grep -lszx -e "TMPDIR=$TMPDIR" /proc/[0-9]*/environ | cut -d / -f 3 | while read -r pid; do
        [[ $(readlink "/proc/$pid/exe") == "$BUILD/cugrade" ]] && echo "$pid"
    done
    grep -ls "$TMPDIR/cugrade-scratch[-]" /proc/[0-9]*/cmdline /proc/[0-9]*/mountinfo </dev/null |
        cut -d / -f 3 | while read -r pid; do
        [[ -e /proc/$pid/exe ]] && echo "$pid"
    done
    true
}

no_strays() {
    [[ -z $(strays) ]]
}
