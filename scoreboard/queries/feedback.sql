-- What a student may read about their own work. Of a hidden case that is its name, its verdict and
-- their time, and of a finding that is staff_only nothing. The queries here hand out no more, so a
-- template cannot show it by mistake.

-- The outermost row. A template can only ask whether a column holds, so each state has one.
-- name: feedback_student
SELECT student, student_id, name, team, pseudonym, status, detail, total, rank, excused, provisional,
       provisional_reason, run_id, backend, gpu, seen_class.*,
       (SELECT judged_for FROM runs WHERE id = run_id) AS judged_for,
       total IS NOT NULL AS has_total, rank IS NOT NULL AS has_rank,
       late_days > 0 AND NOT EXISTS (SELECT 1 FROM seen_findings WHERE student = :student
                                     AND rule = 'late' AND ruling = 'dismissed') AS is_late,
       status = 'graded' AS is_graded, status = 'pending' AS is_pending,
       status = 'missing' AS is_missing, status = 'rejected' AS is_rejected,
       status IN ('rejected', 'build_failed') AS is_refused,
       EXISTS (SELECT 1 FROM seen_attempts WHERE student = :student) AS has_attempts,
       EXISTS (SELECT 1 FROM seen_findings WHERE student = :student AND NOT staff_only) AS has_findings,
       EXISTS (SELECT 1 FROM seen_results WHERE student = :student AND tells_speed) AS has_times,
       EXISTS (SELECT 1 FROM seen_explanations WHERE student = :student AND kind = 'mark') AS has_marks,
       released AND EXISTS (SELECT 1 FROM seen_comments WHERE student = :student) AS has_comments,
       EXISTS (SELECT 1 FROM seen_appeals WHERE student = :student) AS has_appeals
FROM seen_students, seen_class WHERE student = :student;

-- The three largest losses. `place` is the id of the part of the page that explains one. A
-- provisional result has lost no bonus yet.
-- name: feedback_losses
SELECT * FROM (
    SELECT lost, number, 'cases-' || number AS place, problem || ': ' || heading AS words
    FROM page_failures
    UNION ALL
    SELECT max_base + iif(:provisional, 0, max_bonus), NULL, 'findings',
           problem || ': a violation of the rules withholds its points'
    FROM seen_problem_results WHERE student = :student AND withheld
    UNION ALL
    SELECT round(max_bonus - bonus, 2), NULL, iif(:has_times, 'speed', 'points'),
           problem || ': speed bonus not earned'
    FROM seen_problem_results CROSS JOIN seen_explanations USING (student)
    WHERE student = :student AND kind = 'bonus' AND subject = problem AND NOT withheld
      AND NOT :provisional
    UNION ALL
    SELECT -points, NULL, iif(kind = 'mark', 'points', 'findings'),
           iif(kind = 'mark', 'From the staff: ' || coalesce(nullif(text, ''), subject),
               coalesce(rule_title, replace(subject, '_', ' ')))
    FROM seen_explanations LEFT JOIN rule_words ON rule = subject
    WHERE student = :student AND points < 0
    UNION ALL
    SELECT most - points, NULL, 'points', printf('%s: %g of %g in the staff''s marks', label, points, most)
    FROM seen_explanations CROSS JOIN seen_criteria ON label = subject
    WHERE student = :student AND kind = 'mark' AND points >= 0)
WHERE lost > 0 ORDER BY lost DESC, number NULLS LAST, words LIMIT 3;

-- What to do first, if anything is to be mended: a violation, or else the costliest failure.
-- name: feedback_first_violation
SELECT rule FROM seen_findings
WHERE student = :student AND severity = 'violation' AND ruling <> 'dismissed' AND NOT staff_only
ORDER BY problem, rule LIMIT 1;

-- Hidden cases are a group of their own where their verdict has several causes among the public
-- ones. The costliest of those then stands in for them.
-- name: feedback_first_failure
SELECT f.number, f.problem || '/' || case_name AS full_name, gpu_only, f.is_failure, advice,
       f.number <> worst.number AS stands_in
FROM (SELECT number, problem, verdict FROM page_failures
      WHERE is_failure OR lost > 0 AND verdict = 'needs_gpu'
      ORDER BY is_failure DESC, lost DESC, number LIMIT 1) worst
CROSS JOIN page_failures f USING (problem, verdict) CROSS JOIN verdict_words USING (verdict)
LEFT JOIN seen_cases ON slot = example
ORDER BY example = 0, lost DESC, f.number LIMIT 1;

-- name: feedback_first_deduction
SELECT rule FROM seen_findings WHERE student = :student AND points > 0 AND NOT staff_only
ORDER BY points DESC, rule LIMIT 1;

-- `at_stake` is what a violation takes.
-- name: feedback_findings
SELECT problem, rule, detail, ruling, nullif(reason, detail) AS reason, points AS taken,
       iif(ruling = 'dismissed' OR severity = 'deduction' AND NOT points, 'plain', severity) AS standing,
       CASE WHEN ruling = 'dismissed' THEN ruling WHEN severity = 'review' THEN 'up for review'
            WHEN severity = 'deduction' AND NOT points THEN 'note' ELSE severity END AS standing_words,
       ruling = 'dismissed' AS is_dismissed,
       ruling <> 'dismissed' AND severity = 'violation' AS is_violation,
       ruling <> 'dismissed' AND severity = 'review' AS is_review,
       (SELECT total(max_base + max_bonus) FROM seen_problems p
        WHERE f.problem IN ('', p.problem)) AS at_stake
FROM seen_findings f WHERE student = :student AND NOT staff_only
ORDER BY ruling = 'dismissed', severity <> 'violation', severity, problem, rule;

-- name: feedback_problems
SELECT problem, withheld, cases_passed, cases_unchecked, names AS passed_names,
       cases_passed + cases_failed AS cases_checked
FROM seen_problems p CROSS JOIN seen_problem_results USING (problem)
CROSS JOIN page_passed USING (problem)
WHERE student = :student ORDER BY p.position;

-- name: feedback_failures
SELECT f.*, max(public_count - 1, 0) AS more_count, public_count = 2 AS is_pair,
       public_count + hidden_count > 1 AS has_others, advice,
       is_failure OR lost > 0 OR verdict <> 'needs_gpu' AS needs_advice
FROM page_failures f CROSS JOIN verdict_words USING (verdict) WHERE problem = :problem;

-- name: feedback_example
SELECT c.problem || '/' || c.case_name AS full_name, c.case_name, shape, gpu_only,
       iif(verdict = 'passed', warning, detail) AS message,
       iif(verdict = 'passed', '', warning) AS warning, output, '' AS signs,
       detail || warning GLOB '*.[ch]*[:(][0-9]*' AS names_line
FROM seen_cases c LEFT JOIN verdicts v
  ON v.run_id = :run_id AND v.problem = c.problem AND v.case_name = c.case_name
WHERE slot = :example AND NOT hidden;

-- name: feedback_other_examples
SELECT c.case_name, shape, iif(verdict = 'passed', warning, detail) AS message
FROM json_each(:slots) CROSS JOIN seen_cases c ON slot = value LEFT JOIN verdicts v
  ON v.run_id = :run_id AND v.problem = c.problem AND v.case_name = c.case_name
WHERE slot <> :example AND NOT hidden;

-- name: feedback_remarks
SELECT case_name, text FROM remarks r CROSS JOIN seen_cases USING (problem, case_name)
WHERE run_id = :run_id AND r.problem = :problem AND NOT hidden ORDER BY slot;

-- name: feedback_time_kinds
SELECT 1 AS ranked UNION ALL SELECT 0;

-- Figures are in milliseconds, or in cycles if there is a measure. The staff's are from the same
-- model of GPU as the student's. A solution could spell out a hidden shape in its number of
-- launches, so that stays hidden too.
-- name: feedback_times
SELECT c.problem, c.case_name, c.slot, ranked, measure, r.median_ms * r.scale AS median,
       ranked_ms * r.scale AS ranked_figure, reach_ms * r.scale AS reach, rounds = 0 AS unsteady,
       rank AS case_rank, field, tied, rank - 1 AS faster, rank = 2 AS one_faster, unranked,
       faster <> rank - 1 AS is_held, verdict <> 'passed' AS has_failed, most_bonus,
       next_ms * r.scale AS next_figure, full_ms * r.scale AS full_figure,
       next_ms <> coalesce(full_ms, 0) AS has_step, coalesce(next_ms, full_ms) AS has_goal,
       rank AND full_bonus IS NOT 0.0 OR rounded_bonus AS has_bonus, rounded_bonus,
       full_bonus AS case_bonus, 100 * bonus / full_bonus AS percent,
       s.median_ms * s.scale AS staff, r.median_ms / s.median_ms AS ratio,
       s.run_id AS staff_run_id, has_baseline, p.kernel_ms IS NOT NULL AS traced,
       p.kernel_ms, p.copy_ms, p.allocation_ms, p.host_ms, iif(hidden, NULL, p.launches) AS launches,
       s.kernel_ms AS staff_kernel_ms, s.copy_ms AS staff_copy_ms, s.host_ms AS staff_host_ms,
       s.allocation_ms AS staff_allocation_ms, s.launches AS staff_launches,
       -- To three digits, which keeps the exact size of a hidden case hidden.
       t.unit, printf('%.3g', t.at_1_ms / r.median_ms) + 0 AS rate,
       printf('%.3g', t.at_1_ms / s.median_ms) + 0 AS staff_rate, t.peak, t.peak_name,
       100 * t.at_1_ms / r.median_ms / t.peak AS peak_percent
FROM seen_results r CROSS JOIN seen_cases c USING (slot)
LEFT JOIN seen_staff_runs s ON s.slot = c.slot AND s.gpu = :gpu
LEFT JOIN profiles p ON p.run_id = :run_id AND p.problem = c.problem AND p.case_name = c.case_name
LEFT JOIN rates t ON t.run_id = :run_id AND t.problem = c.problem AND t.case_name = c.case_name
WHERE student = :student AND tells_speed AND ranked = :ranked + 0
ORDER BY r.slot;

-- The student's time against the CPU's, which was measured with the staff's run.
-- name: feedback_baseline
SELECT one_ms, all_ms, threads, estimated,
       one_ms / median_ms AS call_over_one, all_ms / median_ms AS call_over_all,
       one_ms / kernel_ms AS kernel_over_one, all_ms / kernel_ms AS kernel_over_all
FROM seen_results CROSS JOIN seen_cases USING (slot) CROSS JOIN baselines USING (problem, case_name)
WHERE student = :student AND slot = :slot AND run_id = :staff_run_id AND median_ms IS NOT NULL;

-- The lines of the total, and the notes that no other part of the page stands for.
-- name: feedback_lines
SELECT points, points IS NOT NULL AS counts, text, most,
       CASE kind WHEN 'base' THEN subject || ', cases' WHEN 'bonus' THEN subject || ', speed bonus'
                 WHEN 'mark' THEN iif(subject IN ('', 'adjustment', 'staff'), 'From the staff', subject)
                 ELSE coalesce(rule_title, replace(subject, '_', ' ')) END AS label
FROM seen_explanations LEFT JOIN rule_words ON rule = subject
LEFT JOIN seen_criteria c ON c.label = subject AND kind = 'mark'
WHERE student = :student AND (kind <> 'note' OR
      subject NOT IN (:status, 'excused', 'provisional', 'attempt', 'withdrawn', 'patched') AND
      subject NOT IN (SELECT rule FROM seen_findings WHERE student = :student))
ORDER BY seen_explanations.position;

-- name: feedback_comments
SELECT attempt, path, line, code, comment FROM seen_comments, seen_class
WHERE student = :student AND released ORDER BY attempt DESC NULLS FIRST, path, line, id;

-- name: feedback_appeals
SELECT opened_at, text, answer, answered_at, zone, answer IS NULL AS waits
FROM seen_appeals, seen_class WHERE student = :student ORDER BY id;

-- name: feedback_excuse
SELECT text FROM seen_explanations WHERE student = :student AND kind = 'note' AND subject = 'excused';

-- name: feedback_attempt_notes
SELECT iif(subject = 'attempt', 'Attempt ' || text, upper(substr(text, 1, 1)) || substr(text, 2)) AS text
FROM seen_explanations
WHERE student = :student AND kind = 'note' AND subject IN ('attempt', 'withdrawn', 'patched')
ORDER BY position;

-- name: feedback_attempts
SELECT number, a.file_name, a.submitted_at, :zone AS zone, NOT on_time AS late, withdrawn,
       a.submission_id = s.submission_id AS counts, r.status = 'graded' AS ran,
       CASE r.status WHEN 'build_failed' THEN 'did not build' WHEN 'rejected' THEN 'could not be used'
                     ELSE 'not graded' END AS outcome,
       iif(a.run_id = s.run_id, cases_passed,
           (SELECT count(*) FROM verdicts WHERE run_id = a.run_id AND verdict = 'passed')) AS passed,
       iif(a.run_id = s.run_id, cases_total - cases_unchecked,
           (SELECT count(*) FROM verdicts WHERE run_id = a.run_id AND verdict <> 'needs_gpu')) AS checked
FROM seen_students s CROSS JOIN seen_attempts a USING (student) LEFT JOIN runs r ON r.id = a.run_id
WHERE student = :student ORDER BY number DESC;

-- name: feedback_build_log
SELECT build_log FROM runs WHERE id = :run_id AND build_log <> '';
