#!/usr/bin/env bats
# What the compile and the run cannot reach. TEST_BACKEND=gpu runs it there.

load helpers
load programs

setup_file() {
    export CLASS=$BATS_FILE_TMPDIR/class RESULTS=$BATS_FILE_TMPDIR/results TRESPASS_TOKEN=1
    has_backend || return 0
    local hidden=$ROOT/tests/course/cases/trespass/hidden.ini network
    local paths=("$hidden" "$RESULTS/secret" "$RESULTS/grades.db" "$RESULTS/uploads"
        "$CLASS/2-Includer/src/kernels.cu" "$ROOT/reference/kth/staff/kernels.cu")
    network=$(find /sys/class/net -mindepth 1 ! -name lo -name 'e*' -printf '%f ')
    hand_in "$CLASS/1-Runner" trespasses honest \
        "#define FORBIDDEN $(printf '"%s",' "${paths[@]}")" \
        "#define OUTSIDE \"$BATS_FILE_TMPDIR\"" "#define NETWORK \"$network\""

    mkdir -p "$CLASS"/{2-Includer,3-Assembler,4-Bottomless}/src
    {
        printf '#if __has_include("%s")\n#warning reached a file\n#endif\n' "${paths[@]:1}"
        printf '#include "%s"\n' "$hidden"
    } >"$CLASS/2-Includer/src/kernels.cu"
    printf 'asm(".include \\"%s\\"");\n' "$RESULTS/secret" >"$CLASS/3-Assembler/src/kernels.cu"
    echo '#include "/dev/zero"' >"$CLASS/4-Bottomless/src/kernels.cu"
    grade_for trespass "$CLASS" "$RESULTS" --no-timing
}

setup() {
    need_backend
}

# run_of ID COLUMNS
run_of() {
    sql "$RESULTS" "SELECT $2 FROM runs WHERE id = (SELECT run_id FROM grades WHERE student_id = '$1')"
}

printed() {
    sql "$1" "SELECT output FROM verdicts WHERE case_name = 'looks-around' AND verdict = 'passed'"
}

@test "a runner reads no case, secret, database or classmate, and writes only in its own folder" {
    same "$(printed "$RESULTS")" "wrote ."
    [[ ! -e $BATS_FILE_TMPDIR/trespass ]]
}

@test "the compiler and the assembler find none of them either" {
    same "$(run_of 2 status) $(run_of 3 status)" "build_failed build_failed"
    contains "$(run_of 2 build_log)" "hidden.ini: No such file"
    lacks "$(run_of 2 build_log)" "reached a file"
    contains "$(run_of 3 build_log)" "secret"
    lacks "$(run_of 3 build_log)" "$(head -c 16 "$RESULTS/secret" | tail -c 8)"
}

@test "including /dev/zero fails the build within the limits" {
    same "$(run_of 4 'status, detail')" "build_failed|the compiler used more than 600 MiB of memory"
}

# bats test_tags=long
@test "without the sandbox, which takes a switch, the same program reaches everything" {
    mkdir "$BATS_TEST_TMPDIR/class"
    cp -r "$CLASS/1-Runner" "$BATS_TEST_TMPDIR/class"
    run grade_for trespass "$BATS_TEST_TMPDIR/class" "$BATS_TEST_TMPDIR/open" --no-timing --no-sandbox
    contains "$output" "Warning: there is no sandbox"
    run printed "$BATS_TEST_TMPDIR/open"
    same "$(grep -c '^read ' <<<"$output")" 6
    contains "$output" "wrote $BATS_FILE_TMPDIR"
    contains "$output" "saw the environment"
    contains "$output" "saw the grader"
    rm "$BATS_FILE_TMPDIR/trespass"
}

@test "where the sandbox cannot work, grading refuses and names the switch" {
    printf '#!/bin/sh\necho "bwrap: No permissions to create new namespace" >&2\nexit 1\n' \
        >"$BATS_TEST_TMPDIR/bwrap"
    chmod +x "$BATS_TEST_TMPDIR/bwrap"
    PATH=$BATS_TEST_TMPDIR:$PATH run grade_for trespass "$CLASS" "$BATS_TEST_TMPDIR/none"
    same "$status" 2
    contains "$output" "No permissions"
    contains "$output" "SANDBOX=no"
}

@test "other users can read neither the secret nor the grades" {
    same "$(find "$RESULTS"/{secret,grades.db,cache,uploads} -maxdepth 0 -perm /o+rwx)" ""
}
