# For tests of the course in tests/fixtures/own-build/, whose assignment has flags, several sources,
# a header of its own, and one problem that allows cuBLAS.

# copy_own_course FOLDER: from now on, the course and the results that the tests work on.
copy_own_course() {
    cp -a "${COURSE:-$ROOT/tests/fixtures/own-build}" "$1"
    export COURSE=$1 RESULTS=$1/results/own
}

# own COMMAND ARGUMENT...
own() {
    (cd "$COURSE" && cugrade "$1" --assignment own "${@:2}")
}

grade_own() {
    own grade --submissions class --backend "${TEST_BACKEND:-emulator}" "$@"
}

# verdicts_of ID: such as "passed 4".
verdicts_of() {
    sql "$RESULTS" "SELECT verdict || ' ' || count(*) FROM case_results WHERE student_id = '$1'
                    GROUP BY verdict"
}

# findings_of ID: a line of PROBLEM|RULE|SEVERITY for each.
findings_of() {
    sql "$RESULTS" "SELECT problem, rule, severity FROM findings WHERE student_id = '$1'"
}

# half_selfcheck SOLUTION: on the cases of attention in half.
half_selfcheck() {
    cugrade selfcheck --course "$ROOT/tests/course" --assignment attention-half --src "$1" \
        --backend "${TEST_BACKEND:-emulator}"
}
