# A small course whose results are written straight into the database, for tests of what is derived
# from them. kth has 50 points, 10 for each unit of weight, and 10 of bonus; attention has 50.

make_course() {
    COURSE=$BATS_TEST_TMPDIR/course
    RESULTS="$BATS_TEST_TMPDIR/the results"
    CASES=$COURSE/cases/quiz
    mkdir -p "$CASES" "$RESULTS"
    local kth=$'type = int\nn = 8\nk = 1'
    local attention=$'target = 2\nsource = 2\nheads = 1\nkv_heads = 1\ndim = 2'
    printf '%s\n' '[kth/small]' "$kth" 'weight = 2' '[kth/empty]' "$kth" 'trivial = yes' \
        '[attention/plain]' "$attention" >"$CASES/public.ini"
    printf '%s\n' '[kth/big]' "$kth" '[kth/timed]' "$kth" 'timed = yes' \
        '[attention/wide]' "$attention" >"$CASES/hidden.ini"
    policy ''
    if [[ ! -e $BATS_FILE_TMPDIR/grades.db ]]; then
        mkdir "$COURSE/nothing"
        ta intake --assignment quiz --no-sandbox "$COURSE/nothing" >/dev/null
        cp "$RESULTS/grades.db" "$BATS_FILE_TMPDIR"
    fi
    cp "$BATS_FILE_TMPDIR/grades.db" "$RESULTS"
}

# policy LINE...: rewrites assignment.ini, with these from line 5 on.
policy() {
    printf '%s\n' '[assignment]' 'title = Quiz' '[problem kth]' '[problem attention]' "$@" \
        >"$CASES/assignment.ini"
}

# ta COMMAND ARGUMENT...
ta() {
    cugrade "$1" --course "$COURSE" --results "$RESULTS" "${@:2}"
}

ask() {
    sql "$RESULTS" "PRAGMA synchronous = OFF; $1"
}

# gives QUERY ROW...
gives() {
    same "$(ask "$1")" "$(printf '%s\n' "${@:2}")"
}

# totals ID=TOTAL...: everybody's.
totals() {
    gives "SELECT student_id || '=' || iif(total IS NULL, '', printf('%g', total)) FROM grades
           ORDER BY 1" "$@"
}

# refuses PART COMMAND ARGUMENT...: the command fails, and says that.
refuses() {
    local said
    if said=$(ta "${@:2}" 2>&1); then
        echo "expected a refusal, got: $said" >&2
        return 1
    fi
    contains "$said" "$1"
}

# enrol ID [TEAM]
enrol() {
    ask "INSERT OR IGNORE INTO rosters VALUES (1, 0, '', 'UTC', 1);
         INSERT INTO roster_rows (roster_id, line, student_id, name, team)
         SELECT 1, (SELECT count(*) FROM roster_rows), '$1', upper('$1'), '${2:-}'
         WHERE '$1' NOT IN (SELECT student_id FROM roster_rows);
         INSERT OR IGNORE INTO pseudonyms (pseudonym, student_id, on_roster) VALUES ('p-$1', '$1', 1)"
}

# hand_in ID [TIME_IN_UTC]
hand_in() {
    enrol "$1"
    ask "INSERT INTO submissions (sender, file_name, sha256, submitted_at, arrival)
         SELECT '$1', '$1.tar.gz', hex(randomblob(32)), strftime('%s', '${2:-}'), count(*) + 1
         FROM submissions"
}

# judge ID MS [CASE=VERDICT...] adds a run of the student's newest submission, in which the other
# cases pass. The variables state, gpu (empty for the emulator) and code change it.
judge() {
    local model=${gpu-H100} run='(SELECT max(id) FROM runs)' verdicts='' pair
    for pair in "${@:3}"; do
        verdicts+="WHEN name GLOB '${pair%=*}' THEN '${pair#*=}' "
    done
    ask "INSERT INTO runs (token, submission_id, state, archive_sha256, cases_version, flags,
                           toolkit, backend, gpu, host, status, detail, build_log, finished_at)
         SELECT hex(randomblob(8)), max(id), '${state:-accepted}', '',
                (SELECT value FROM settings WHERE key = 'cases_version'), '', '',
                iif('$model' = '', 'emulator', 'gpu'), '$model', '', 'graded', '', '', strftime('%s')
         FROM submissions
         WHERE sender = '$1' OR patch_of IN (SELECT id FROM submissions WHERE sender = '$1');
         INSERT INTO verdicts (run_id, problem, case_name, verdict, detail, warning, output, unranked)
         SELECT $run, problem, name, CASE $verdicts WHEN 1 THEN 'passed' END, '', '', '', ''
         FROM cases;
         INSERT INTO timings (run_id, problem, case_name, median_ms, low_ms, high_ms, rounds)
         SELECT run_id, problem, case_name, $2, $2, $2, 3 FROM verdicts
         WHERE run_id = $run AND case_name = 'timed' AND verdict = 'passed' AND '$model' <> '';
         INSERT INTO sources (run_id, path, content) VALUES ($run, 'kernels.cu', '${code:-$1}')"
}

# graded ID MS [CASE=VERDICT...]: hands in at the time in the variable at, and judges.
graded() {
    hand_in "$1" "${at:-}"
    judge "$@"
}

# staff_solution MS: a run of the staff solution, which the variable gpu changes.
staff_solution() {
    judge nobody "$1"
}

# evidence PROBLEM RULE SEVERITY: about the newest run.
evidence() {
    ask "INSERT INTO evidence (run_id, problem, rule, severity, detail)
         SELECT max(id), '$1', '$2', '$3', 'evidence of $2' FROM runs"
}

# The lines of every explanation add up to the total, and so do its parts.
adds_up() {
    gives "SELECT count(*) FROM grades g
           WHERE abs(total - (base + bonus - deductions)) > 1e-9 OR total < 0 OR abs(total -
                 (SELECT total(points) FROM explanations WHERE student_id = g.student_id)) > 1e-9" 0
}
