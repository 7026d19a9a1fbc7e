#!/usr/bin/env bats
# The sample class, graded in the emulator as a newcomer would: make grade, with nothing handed in.

load helpers
load verdicts

setup_file() {
    export RESULTS=$BATS_FILE_TMPDIR/results/samples LOG
    LOG=$(grade_samples "${RESULTS%/samples}" emulator)
}

@test "an empty drop folder grades the sample class, and says so" {
    contains "$LOG" "sample class"
    same "$(sql "$RESULTS" "SELECT student_id || '-' || name FROM grades ORDER BY 1")" "$(ls "$SAMPLES")"
}

@test "each sample gets the status, verdicts and violations that its fault deserves" {
    no_output as_expected "$RESULTS" "$SAMPLES"/*
}

@test "emulated results earn no bonus, and faults cost base points" {
    same "$(sql "$RESULTS" "SELECT count(*) FROM grades WHERE bonus > 0")" 0
    same "$(sql "$RESULTS" "SELECT name FROM grades WHERE base = (SELECT max(base) FROM grades)
                            ORDER BY student_id" | xargs)" \
        "Sample Quick Sample Ordinary Sample Slow Sample Headers"
}
