#!/usr/bin/env bats
# The assignment poly in the emulator: its table of versions, and what differs by student.

load helpers
load verdicts

EXAMPLES=$ROOT/submissions/examples/poly

setup_file() {
    export CLASS=$BATS_FILE_TMPDIR/class/samples
    cd "$BATS_FILE_TMPDIR" && mkdir empty || return
    cugrade grade --assignment poly --submissions empty --results class --backend emulator
}

@test "the samples get their verdicts, on the CPU or in CUDA, and only a missing author costs" {
    no_output as_expected "$CLASS" "$EXAMPLES"/*
}

@test "feedback lists every version, and says which is wrong" {
    page=$(cat "$CLASS/feedback/90000003.html")
    contains "$page" "version 1 (right, ranked on CPE): running powers"
    contains "$page" "version 2 (right, ranked on C10): running powers again"
    contains "$page" "version 3 (wrong): unrolled by two"
    contains "$page" "version 3, at degree 37 and x ="
}

@test "a cubic is right only for its owner, whom selfcheck tells the coefficients" {
    run cugrade selfcheck --assignment poly --backend emulator --src "$EXAMPLES"/*Horner --id 090000002
    contains "$output" "7 passed, 0 failed, 2 could not be checked"
    cubic=$(sed -n 's/^cubic, for the id 090000002: //p' <<<"$output")
    contains "$(tr -d '()' <"$EXAMPLES/90000002-Sample Horner/src/poly.cu")" \
        "$(sed -E 's/ x(\^.)?//g; s/\+/+ u */g' <<<"$cubic");"
    told=$(sql "$CLASS" "SELECT detail FROM case_results
                         WHERE student_id = '90000003' AND case_name = 'example-small'")
    contains "$told" "your cubic is"
    lacks "$told" "$cubic"
}

@test "a run for a mistyped id counts no longer once the file is renamed" {
    cd "$BATS_TEST_TMPDIR"
    mkdir drop
    cp "$EXAMPLES"/*Horner/src/poly.cu drop/90000020-Sample.cu
    cubic() {
        cugrade grade --assignment poly --submissions drop --results results --backend emulator >log
        sql results "SELECT student_id, cases_passed > 0 FROM problem_results WHERE problem = 'cubic'"
    }
    same "$(cubic)" '90000020|0'
    mv drop/90000020-Sample.cu drop/90000002-Sample.cu
    same "$(cubic)" '90000002|1'
}

@test "without an id the cubic is left unchecked, and a short table and a GBK author are understood" {
    cd "$BATS_TEST_TMPDIR"
    sed 's/{horner, "Horner again"}, //' "$EXAMPLES"/*Horner/src/poly.cu | iconv -f UTF-8 -t GBK >poly.cu
    run cugrade selfcheck --assignment poly --backend emulator --src poly.cu
    contains "$output" "say who you are with ID="
    lacks "$output" needs_gpu
    lacks "$output" "on a GPU"
    contains "$output" "peval_fun_tab has no version 2"
    contains "$output" "4 passed, 1 failed, 4 could not be checked"
    lacks "$output" "(author)"
}

@test "the reports give a measure in cycles, and rank on it" {
    cd "$BATS_TEST_TMPDIR" && cp -r "$CLASS" timed
    sql timed "UPDATE runs SET backend = 'gpu', gpu = 'H100';
               UPDATE verdicts SET verdict = 'passed' WHERE case_name = 'cpe';
               INSERT INTO timings (run_id, problem, case_name, median_ms, low_ms, high_ms, rounds)
               SELECT id, 'poly', 'cpe', 4 * submission_id, 4 * submission_id,
                      4 * submission_id, 3 FROM runs;
               INSERT INTO measures SELECT id, 'poly', 'cpe', 'CPE', 0.125 FROM runs"
    cugrade score --results timed
    same "$(sql timed "SELECT median_ms, measure, cycles, rank FROM case_results WHERE rank
                       ORDER BY rank" | xargs)" "4.0|CPE|0.5|1 8.0|CPE|1.0|2 12.0|CPE|1.5|3"
    contains "$(cat timed/public/speed-*.html)" $'1.500\xc2\xa0cycles'
    contains "$(cat timed/feedback/*.html)" "CPE <b>0.5000"
}
