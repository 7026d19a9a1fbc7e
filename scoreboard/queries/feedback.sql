-- What a student may read about their own work. Of a hidden case that is its name, its verdict and
-- their time: the queries here hand out nothing more, so a skeleton cannot show it by mistake.

-- name: report_explanations
SELECT kind, subject, points, points IS NOT NULL AS counts, text
FROM seen_explanations WHERE entry = ?1 ORDER BY position;

-- name: report_own_findings
SELECT problem, rule, severity, detail, ruling, reason, '' AS staff_detail,
       row_number() OVER (ORDER BY severity DESC, problem, rule) = 1 AS is_first
FROM seen_findings WHERE entry = ?1 AND ruling <> 'dismissed' ORDER BY severity DESC, problem, rule;

-- name: report_own_troubles
SELECT c.problem, c.case_name, hidden, r.verdict, iif(hidden, '', shape) AS shape,
       iif(hidden, '', detail) AS detail, iif(hidden, '', warning) AS warning,
       iif(hidden, '', output) AS output
FROM seen_results r CROSS JOIN seen_cases c USING (slot)
CROSS JOIN verdicts v ON v.run_id = ?2 AND v.problem = c.problem AND v.case_name = c.case_name
WHERE entry = ?1 AND c.problem = ?3
  AND (warned AND NOT hidden OR r.verdict NOT IN ('passed', 'not_built', 'needs_gpu'))
ORDER BY slot;

-- name: report_verdict_groups
SELECT verdict, count(*) AS cases, group_concat(case_name, ', ') AS names,
       group_concat(DISTINCT iif(hidden OR verdict = 'passed', NULL, (
           SELECT ' ' || nullif(detail, '') FROM verdicts
           WHERE run_id = ?2 AND problem = ?3 AND case_name = c.case_name))) AS reasons
FROM seen_results CROSS JOIN seen_cases c USING (slot)
WHERE entry = ?1 AND problem = ?3 AND verdict IN ('passed', 'not_built', 'needs_gpu')
GROUP BY verdict ORDER BY verdict;

-- One row, or none if the student has no time and no reason for its absence.
-- name: report_any_times
SELECT 1 FROM seen_results WHERE entry = ?1 AND (median_ms IS NOT NULL OR unranked <> '') LIMIT 1;

-- The staff's time is from the same model of GPU as the student's.
-- name: report_own_times
SELECT c.slot, problem, case_name, ranked, r.median_ms, r.low_ms, r.high_ms, rank AS case_rank,
       field, bonus AS case_bonus, unranked, s.median_ms AS staff_ms,
       round(r.median_ms / s.median_ms, 1) AS ratio, s.run_id AS staff_run_id
FROM seen_cases c CROSS JOIN seen_results r ON r.entry = ?1 AND r.slot = c.slot
LEFT JOIN seen_staff_runs s ON s.slot = c.slot AND s.gpu = ?2
WHERE timed AND (r.median_ms IS NOT NULL OR unranked <> '') ORDER BY NOT ranked, c.slot;

-- The traced calls of runs ?2 and ?3 in slot ?1, as percentages of the longer. A solution could
-- spell out a hidden shape in its number of launches, so that stays hidden too.
-- name: report_profiles
WITH pair AS (
    SELECT iif(run_id = ?2, 'You', 'Staff') AS whose, kernel_ms, copy_ms, allocation_ms, host_ms,
           iif(hidden, NULL, launches) AS launches,
           kernel_ms + copy_ms + allocation_ms + host_ms AS whole_ms
    FROM seen_cases CROSS JOIN profiles USING (problem, case_name)
    WHERE slot = ?1 AND run_id IN (?2, ?3))
SELECT whose, kernel_ms, copy_ms, allocation_ms, host_ms, launches,
       whose = (SELECT max(whose) FROM pair) AS is_first,
       CAST(100 * whole_ms / (SELECT max(whole_ms) FROM pair) AS INTEGER) AS width,
       CAST(1000 * kernel_ms / whole_ms AS INTEGER) AS kernel_part,
       CAST(1000 * copy_ms / whole_ms AS INTEGER) AS copy_part,
       CAST(1000 * allocation_ms / whole_ms AS INTEGER) AS allocation_part,
       CAST(1000 * host_ms / whole_ms AS INTEGER) AS host_part
FROM pair ORDER BY whose DESC;

-- name: report_build_log
SELECT build_log FROM runs WHERE id = ?1 AND build_log <> '';
