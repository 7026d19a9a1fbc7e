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

# Pairs of samples with a known speed whose ranks in some case are not in that order.
rank_mismatches() {
    local folder speeds=''
    for folder in "$SAMPLES"/*; do
        speeds+="('$(id_of "$folder")', nullif($(expected "$folder" speed) + 0, 0)),"
    done
    sql "$RESULTS" "
        WITH speeds (student_id, speed) AS (VALUES ${speeds%,}),
             timed AS (SELECT r.*, speed FROM case_results r JOIN speeds USING (student_id)
                       JOIN cases c ON c.problem = r.problem AND c.name = r.case_name AND c.ranked
                                       AND c.timed)
        SELECT problem, case_name, a.student_id, a.median_ms, a.rank, 'is not ahead of',
               b.student_id, b.median_ms, b.rank
        FROM timed a JOIN timed b USING (problem, case_name)
        WHERE a.speed < b.speed AND (a.rank < b.rank) IS NOT TRUE"
}

@test "each sample gets the verdicts that its fault deserves" {
    no_output verdict_mismatches "$RESULTS" gpu "$SAMPLES"/*
}

@test "only the decoy has a violation, and only the typo fails to build" {
    no_output standing_mismatches "$RESULTS" "$SAMPLES"/*
}

@test "ranks follow the samples' true speeds in every ranked case" {
    same "$(sql "$RESULTS" "SELECT count(rank) FROM case_results WHERE student_id = '90000001'")" 6
    no_output rank_mismatches
}

@test "the quick sample heads the class, and a violation forfeits the problem's ranks" {
    same "$(sql "$RESULTS" "SELECT name FROM grades WHERE rank = 1")" "Sample Quick"
    same "$(sql "$RESULTS" "SELECT DISTINCT problem FROM case_results
                            WHERE student_id = '90000009' AND rank IS NOT NULL")" attention
}
