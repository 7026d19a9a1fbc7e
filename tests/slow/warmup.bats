#!/usr/bin/env bats
# The assignment warmup in the emulator. tests/unit/baseline_test.c covers timing the CPU.

load ../helpers
load ../verdicts

setup_file() {
    export CLASS=$BATS_FILE_TMPDIR/class/samples
    cd "$BATS_FILE_TMPDIR" && mkdir empty || return
    cugrade grade --assignment warmup --submissions empty --results class --backend emulator
}

@test "the samples get their verdicts, and a missing function costs only its lab" {
    no_output as_expected "$CLASS" "$ROOT"/submissions/examples/warmup/*
}

@test "feedback gives the position of the first mismatch" {
    page=$(cat "$CLASS/feedback/90000002.html")
    contains "$page" "element 0, for 1: expected 0, got 1"
    contains "$page" "h_c[10000]: expected"
}

@test "feedback sets kernels and the whole call against one CPU thread and against all" {
    cd "$BATS_TEST_TMPDIR" && cp -r "$CLASS" timed
    sql timed "UPDATE runs SET backend = 'gpu', gpu = 'H100';
               UPDATE verdicts SET verdict = 'passed' WHERE case_name = '10e6';
               INSERT INTO runs (id, token, state, archive_sha256, cases_version, flags, toolkit,
                                 backend, gpu, host, status, detail, build_log, finished_at)
               VALUES (9, 'staff', 'accepted', '', '', '', '', 'gpu', 'H100', '', 'graded', '', '', 0);
               INSERT INTO timings (run_id, problem, case_name, median_ms, low_ms, high_ms, rounds)
               SELECT id, 'vector-add', '10e6', 2, 2, 2, 3 FROM runs;
               INSERT INTO profiles SELECT id, 'vector-add', '10e6', 0.125, 1.5, 0, 0.375, 1 FROM runs;
               INSERT INTO baselines VALUES (9, 'vector-add', '10e6', 8, 1, 16, 0)"
    cugrade score --results timed
    text=$(sed 's/<[^>]*>/ /g; s/\xc2\xa0/ /g' timed/feedback/90000001.html | tr -s ' \n' ' ')
    contains "$text" "1 thread takes 8.00 ms: a speed-up of 4.00, or 64.00 for your kernels alone"
    contains "$text" "16 threads take 1.00 ms: 0.50, or 8.00"
    contains "$(cat timed/public/speed-*.html)" $'<td>0.125\xc2\xa0ms'
}
