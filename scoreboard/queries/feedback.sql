-- What a student may read about their own work. Of a hidden case that is its name, its verdict and
-- their time: the queries here hand out nothing more, so a template cannot show it by mistake.

-- name: report_explanations
SELECT kind, subject, points, points IS NOT NULL AS counts, text
FROM seen_explanations WHERE student = :student ORDER BY position;

-- name: report_own_findings
SELECT problem, rule, severity, detail, ruling, reason, '' AS staff_detail,
       row_number() OVER (ORDER BY severity DESC, problem, rule) = 1 AS is_first
FROM seen_findings WHERE student = :student AND ruling <> 'dismissed'
ORDER BY severity DESC, problem, rule;

-- name: report_own_troubles
SELECT c.problem, c.case_name, hidden, r.verdict, iif(hidden, '', shape) AS shape,
       iif(hidden, '', detail) AS detail, iif(hidden, '', warning) AS warning,
       iif(hidden, '', output) AS output
FROM seen_troubles r CROSS JOIN seen_cases c USING (slot)
CROSS JOIN verdicts v ON v.run_id = :run_id AND v.problem = c.problem AND v.case_name = c.case_name
WHERE student = :student AND r.slot BETWEEN :first_slot AND :last_slot
  AND (warned AND NOT hidden OR r.verdict NOT IN ('passed', 'not_built', 'needs_gpu'))
ORDER BY r.slot;

-- name: report_verdict_groups
SELECT * FROM (
    SELECT 'passed' AS verdict, count(*) AS cases, group_concat(case_name, ', ') AS names,
           '' AS reasons
    FROM seen_cases WHERE slot BETWEEN :first_slot AND :last_slot
     AND slot NOT IN (SELECT slot FROM seen_troubles WHERE student = :student AND verdict <> 'passed'))
WHERE cases
UNION ALL
SELECT r.verdict, count(*), group_concat(c.case_name, ', '),
       group_concat(DISTINCT iif(hidden, NULL, ' ' || nullif(detail, '')))
FROM seen_troubles r CROSS JOIN seen_cases c USING (slot)
LEFT JOIN verdicts v ON v.run_id = :run_id AND v.problem = c.problem AND v.case_name = c.case_name
WHERE student = :student AND r.slot BETWEEN :first_slot AND :last_slot
  AND r.verdict IN ('not_built', 'needs_gpu', 'not_run')
GROUP BY r.verdict;

-- One row, or none if the student has no time and no reason for its absence.
-- name: report_any_times
SELECT 1 FROM seen_results
WHERE student = :student AND (median_ms IS NOT NULL OR unranked <> '') LIMIT 1;

-- The staff's time is from the same model of GPU as the student's.
-- name: report_own_times
SELECT problem, case_name, ranked, measure, coalesce(cycles, r.median_ms) AS figure,
       r.low_ms * coalesce(cycles / r.median_ms, 1) AS low,
       r.high_ms * coalesce(cycles / r.median_ms, 1) AS high, rank AS case_rank, field,
       bonus AS case_bonus, unranked, s.median_ms * scale AS staff,
       r.median_ms / s.median_ms AS ratio, s.run_id AS staff_run_id, c.slot,
       EXISTS (SELECT 1 FROM profiles
               WHERE run_id = :run_id AND problem = c.problem AND case_name = c.case_name) AS traced
FROM seen_results r CROSS JOIN seen_cases c USING (slot)
LEFT JOIN seen_staff_runs s ON s.slot = c.slot AND s.gpu = :gpu
WHERE student = :student AND (r.median_ms IS NOT NULL OR unranked <> '')
ORDER BY NOT ranked, c.slot;

-- A run's traced call. Its bar has full width unless the other run's is longer. A solution could
-- spell out a hidden shape in its number of launches, so that stays hidden too.
-- name: report_profile
SELECT p.kernel_ms, p.copy_ms, p.allocation_ms, p.host_ms, iif(hidden, NULL, p.launches) AS launches,
       CAST(1000 * p.kernel_ms AS INTEGER) AS kernel_us, CAST(1000 * p.copy_ms AS INTEGER) AS copy_us,
       CAST(1000 * p.allocation_ms AS INTEGER) AS allocation_us,
       CAST(1000 * p.host_ms AS INTEGER) AS host_us,
       CAST(100 * min(1, (p.kernel_ms + p.copy_ms + p.allocation_ms + p.host_ms) /
                         coalesce(o.kernel_ms + o.copy_ms + o.allocation_ms + o.host_ms, 1e-9))
            AS INTEGER) AS width
FROM seen_cases c CROSS JOIN profiles p USING (problem, case_name)
LEFT JOIN profiles o ON o.run_id = :other_run_id AND o.problem = c.problem AND o.case_name = c.case_name
WHERE slot = :slot AND p.run_id = :run_id;

-- The student's time against the CPU's, which was measured with the staff's run.
-- name: report_baseline
SELECT median_ms, kernel_ms, one_ms, all_ms, threads, estimated,
       one_ms / median_ms AS call_over_one, all_ms / median_ms AS call_over_all,
       one_ms / kernel_ms AS kernel_over_one, all_ms / kernel_ms AS kernel_over_all
FROM seen_results CROSS JOIN seen_cases USING (slot) CROSS JOIN baselines USING (problem, case_name)
WHERE student = :student AND slot = :slot AND run_id = :staff_run_id AND median_ms IS NOT NULL;

-- name: report_remarks
SELECT case_name, text FROM remarks r CROSS JOIN seen_cases USING (problem, case_name)
WHERE run_id = :run_id AND r.problem = :problem AND NOT hidden ORDER BY slot;

-- name: report_build_log
SELECT build_log FROM runs WHERE id = :run_id AND build_log <> '';
