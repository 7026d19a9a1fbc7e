#!/usr/bin/env bats
# The sample classes of sort-program, warmup and poly, graded and timed on a GPU. They are graded
# side by side and for one round, and each class's figures are printed.

load ../helpers
load ../verdicts

EXAMPLES=$ROOT/submissions/examples

# logged NAME COMMAND...: its output, exit status and duration go to NAME.log.
logged() {
    local start=$SECONDS status=0
    "${@:2}" >"$1.log" 2>&1 || status=$?
    echo "$1: exit status $status after $((SECONDS - start)) s" >>"$1.log"
}

# The classes share the machine, so the control is not held to its usual time.
grade() {
    logged "$1" cugrade grade --course course --assignment "$1" --submissions empty --results "$1" \
        --backend gpu --rounds 1 --drift 1000
}

check() {
    logged "$1-selfcheck" cugrade selfcheck --assignment "$1" --backend gpu --src "$2"
}

figures() {
    sqlite3 -header -column "$1/samples/grades.db" "
        SELECT submission_id AS who, problem, case_name, round(median_ms, 3) AS ms, rounds,
               round(kernel_ms, 3) AS kernels, round(copy_ms, 3) AS copies,
               round(median_ms * per_ms, 2) AS cycles, round(one_ms, 3) AS one, round(all_ms, 3) AS 'all'
        FROM runs JOIN timings ON run_id = id LEFT JOIN profiles USING (run_id, problem, case_name)
        LEFT JOIN measures USING (run_id, problem, case_name)
        LEFT JOIN baselines USING (run_id, problem, case_name) ORDER BY 2, 3, 1;
        SELECT count(*) AS controls, round(min(drift), 3) AS least, round(max(drift), 3) AS most FROM controls;
        SELECT student_id, rule, detail FROM findings WHERE severity <> 'deduction'"
}

setup_file() {
    has_gpu || return 0
    cd "$BATS_FILE_TMPDIR" && mkdir -p empty course/cases || return
    # What would take longest is left to selfcheck: 10^8 floats.
    cp -r "$ROOT/cases/warmup" course/cases
    sed -i '/10e8\]/,/^$/d' course/cases/warmup/*.ini

    local name jobs=()
    for name in sort-program warmup poly; do
        grade "$name" &
        jobs+=($!)
    done
    check sort-program "$ROOT/reference/sort/staff" &
    jobs+=($!)
    check warmup "$EXAMPLES/warmup/90000001-Sample Plain"
    wait "${jobs[@]}"
    for name in sort-program warmup poly; do
        cat "$name"*.log
        figures "$name" 2>&1 || true
    done | sed 's/^/# /' >&3
}

setup() {
    need_gpu
    cd "$BATS_FILE_TMPDIR" || return
}

# holds ASSIGNMENT QUERY: the query gives 1.
holds() {
    same "$(sql "$1/samples" "$2")" 1
}

@test "sort-program's samples get their verdicts, deductions and violations" {
    no_output as_expected sort-program/samples "$EXAMPLES"/sort-program/*
}

@test "a program is ranked without CUDA's start, and has its kernel time beside that" {
    holds sort-program "SELECT rank = 1 AND kernel_ms BETWEEN 0.2 AND median_ms AND median_ms < 150
                        FROM case_results WHERE student_id = '90000001' AND case_name = 'timed'"
    holds sort-program "SELECT count(*) = 0 FROM findings WHERE student_id = '90000001'"
    grep -q '^<tr data-who.*ms$' sort-program/samples/public/speed-*.html
}

@test "the staff's sort is the control, and is timed around each student's round" {
    holds sort-program "SELECT usual_ms BETWEEN 1 AND 150 FROM control_cases WHERE case_name = 'timed'"
    holds sort-program "SELECT count(*) >= 4 AND max(abs(drift)) < 10 FROM controls"
}

@test "the staff's sort passes selfcheck, which splits its time" {
    contains "$(cat sort-program-selfcheck.log)" "5 passed, 0 failed, 0 could not be checked"
    contains "$(cat sort-program-selfcheck.log)" "in 12 launches"
}

@test "warmup's samples get their verdicts and violations" {
    no_output cugrade expect --course course --results warmup/samples -- "$EXAMPLES"/warmup/*
}

@test "feedback and selfcheck set each timed lab against one CPU thread and against all" {
    same "$(grep -c '1 thread takes' warmup/samples/feedback/90000001.html)" 5
    same "$(grep -c 'with copies, .* by kernels alone' warmup-selfcheck.log)" 12
    contains "$(cat warmup-selfcheck.log)" "16 passed, 0 failed, 0 could not be checked"
    holds warmup "SELECT estimated AND one_ms > 100 * median_ms
                  FROM baselines JOIN timings USING (run_id, problem) WHERE problem = 'add-mod'"
}

@test "poly's samples get their verdicts and deductions" {
    no_output as_expected poly/samples "$EXAMPLES"/poly/*
}

@test "four chains beat Horner's rule on CPE, and a launch loses to it on C10" {
    same "$(sql poly/samples "SELECT a.measure, a.rank < b.rank
                              FROM case_results a JOIN case_results b USING (case_name)
                              WHERE a.student_id = '90000001' AND b.student_id = '90000002'
                                AND a.ranked ORDER BY 1" | xargs)" "C10|0 CPE|1"
    # Horner's rule waits some four cycles for each multiply and add.
    holds poly "SELECT cycles BETWEEN 1.5 AND 10 FROM case_results
                WHERE student_id = '90000002' AND case_name = 'cpe'"
    holds poly "SELECT cycles > 1000 FROM case_results
                WHERE student_id = '90000001' AND case_name = 'c10'"
}
