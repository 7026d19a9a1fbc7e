#!/usr/bin/env bats
# The emulator against a GPU, on the samples and tests/solutions/: each written in its own way.

load ../helpers
load ../verdicts

setup_file() {
    export CLASS=$BATS_FILE_TMPDIR/class
    export ON_GPU=$BATS_FILE_TMPDIR/gpu EMULATED=$BATS_FILE_TMPDIR/emulator
    has_gpu || return 0
    local id=91000000 solution
    cp -r "$SAMPLES" "$CLASS"
    for solution in "$ROOT"/tests/solutions/*; do
        cp -r "$solution" "$CLASS/$((++id))-${solution##*/}"
    done
    grade_class "$CLASS" "$ON_GPU" gpu
    grade_class "$CLASS" "$EMULATED" emulator
}

setup() {
    need_gpu
}

# over_both QUERY: the query sees `pairs`, the cases that both backends ran.
over_both() {
    sql "$ON_GPU" "
        ATTACH '$EMULATED/grades.db' AS emulated;
        WITH pairs AS (
            SELECT student_id, problem, case_name, g.verdict AS on_gpu, e.verdict AS in_emulator,
                   g.detail AS gpu_detail, e.detail AS emulator_detail
            FROM main.case_results g JOIN emulated.case_results e USING (student_id, problem, case_name)
            WHERE e.verdict NOT IN ('needs_gpu', 'not_built'))
        $1"
}

# Some of these solutions are too naive to be sure of the timed cases' limit.
untimed_mismatches() {
    as_expected "$ON_GPU" "$CLASS"/* | sed '/timed-[a-z]*: expected passed, got timed_out/d'
}

@test "both backends give the same verdict on every case that both run" {
    no_output over_both "SELECT * FROM pairs WHERE on_gpu != in_emulator"
}

@test "that covers at least 15 solutions, right and wrong" {
    same "$(over_both "SELECT count(DISTINCT student_id) >= 15 FROM pairs")" 1
    same "$(over_both "SELECT DISTINCT on_gpu FROM pairs ORDER BY 1" | xargs)" \
        "crashed cuda_error passed wrong_answer"
}

@test "the emulator runs every small case of every solution, and judges it rightly" {
    no_output as_expected "$EMULATED" "$CLASS"/*
}

@test "on the GPU, correct solutions pass every case that they finish in time" {
    no_output untimed_mismatches
}

@test "neither backend says of an honest solution that it works on the host" {
    local results
    for results in "$ON_GPU" "$EMULATED"; do
        no_output sql "$results" "SELECT student_id, problem, detail FROM findings
                                  WHERE rule IN ('not_on_gpu', 'gpu_share') AND student_id <> '90000009'"
    done
}

@test "both name the same races, uninitialised reads and accesses out of bounds" {
    local query="SELECT student_id, problem, rule, detail FROM findings
                 WHERE rule IN ('race', 'uninitialised', 'out_of_bounds') ORDER BY 1, 2, 3"
    diff <(sql "$ON_GPU" "$query") <(sql "$EMULATED" "$query")
}
