#!/usr/bin/env bats
# The sample class, graded and timed on a GPU.

load ../helpers
load ../verdicts

setup_file() {
    export RESULTS=$BATS_FILE_TMPDIR/results/samples
    has_gpu || return 0
    grade_samples "${RESULTS%/samples}" gpu
}

setup() {
    need_gpu
}

@test "each sample gets the verdicts and violations of its fault, and the rank of its true speed" {
    same "$(sql "$RESULTS" "SELECT count(rank) FROM case_results WHERE student_id = '90000001'")" 6
    no_output as_expected "$RESULTS" "$SAMPLES"/*
}

@test "the quick sample heads the class, and a violation forfeits the problem's ranks" {
    same "$(sql "$RESULTS" "SELECT name FROM grades WHERE rank = 1")" "Sample Quick"
    same "$(sql "$RESULTS" "SELECT DISTINCT problem FROM case_results
                            WHERE student_id = '90000009' AND rank IS NOT NULL")" attention
}
