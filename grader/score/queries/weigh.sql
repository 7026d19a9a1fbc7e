-- name: score_entries
SELECT submission_id, student_id, run_id, late_days FROM entries;

-- name: score_tally
SELECT count(*) AS checked, total(weight) AS checked_weight,
       count(*) FILTER (WHERE verdict = 'passed') AS passed,
       count(*) FILTER (WHERE verdict = 'passed' AND NOT trivial) AS passed_ordinary,
       total(weight) FILTER (WHERE verdict = 'passed' AND NOT trivial) AS ordinary_weight,
       total(weight) FILTER (WHERE verdict = 'passed' AND trivial) AS trivial_weight,
       EXISTS (SELECT 1 FROM entry_findings
               WHERE student_id = ?1 AND submission_id = ?2 AND problem IN ('', ?4)
                 AND severity = 'violation' AND NOT dismissed) AS withheld
FROM verdicts v CROSS JOIN cases c ON c.problem = v.problem AND c.name = v.case_name
WHERE v.run_id = ?3 AND v.problem = ?4 AND verdict <> 'needs_gpu';

-- name: score_add_entry_problem
INSERT INTO entry_problems (submission_id, problem, passed, failed, unchecked, withheld, base,
                            per_weight, per_trivial_weight, passed_weight, checked_weight)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11);

-- name: score_deductions
SELECT problem, rule, detail FROM entry_findings
WHERE student_id = ?1 AND submission_id = ?2 AND severity = 'deduction' AND NOT dismissed
ORDER BY rule <> 'late', rule, problem;

-- name: score_ranked_times
SELECT median_ms FROM timings t CROSS JOIN cases c ON c.problem = t.problem AND c.name = case_name
WHERE run_id = ?1 AND ranked;

-- name: score_set_merit
UPDATE entries SET merit = ?2, times = ?3, log_product = ?4 WHERE submission_id = ?1;

-- name: score_choose_attempts
INSERT INTO scores (student_id, submission_id, run_id)
SELECT student_id, submission_id, run_id FROM counting_runs;
INSERT OR IGNORE INTO scores (student_id, submission_id)
SELECT student_id, submission_id FROM wanted_submissions WHERE preference = 1;
INSERT OR IGNORE INTO scores (student_id) SELECT id FROM students;
