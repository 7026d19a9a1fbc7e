-- The staff's pages, which may show everything.

-- name: report_statuses
SELECT count(*) AS students, count(*) FILTER (WHERE status = 'graded') AS graded,
       count(*) FILTER (WHERE status IN ('build_failed', 'rejected')) AS unbuilt,
       count(*) FILTER (WHERE status = 'missing') AS missing,
       count(*) FILTER (WHERE status = 'pending') AS pending,
       (SELECT count(*) FROM (SELECT DISTINCT entrant, problem, rule FROM seen_findings
                              WHERE ruling = '' AND severity <> 'deduction')) AS undecided,
       (SELECT count(*) FROM seen_findings) AS finding_count,
       (SELECT count(*) FROM seen_notes) AS note_count,
       (SELECT count(*) FROM seen_controls) AS control_count
FROM seen_students;

-- A finding that a team's members share is listed once, under the first of them.
-- name: report_class_findings
SELECT f.*, min(student), name, team, pseudonym
FROM seen_findings f JOIN seen_students USING (student)
GROUP BY f.entrant, problem, rule, ruling
ORDER BY ruling <> '', severity DESC, student, problem, rule;

-- name: report_notes
SELECT * FROM seen_notes ORDER BY kind, subject;

-- name: report_students
SELECT student, student_id, name, team, pseudonym, status, provisional, rank, base, bonus,
       nullif(-deductions, 0) AS taken, total, excused, unknown, outdated, late_days, run_id,
       (SELECT group_concat(DISTINCT severity) FROM seen_findings
        WHERE student = s.student AND ruling <> 'dismissed') AS severities
FROM seen_students s ORDER BY rank IS NULL, rank, student;

-- Twelve bins up to full marks, and the last also takes whatever lies beyond.
-- name: report_histogram
WITH RECURSIVE bins (bin) AS (SELECT 0 UNION ALL SELECT bin + 1 FROM bins WHERE bin < 11),
scale (width) AS (SELECT (full_base + full_bonus) / 12 FROM seen_class),
counts AS (
    SELECT max(0, min(11, CAST(total / width + 1e-9 AS INTEGER))) AS bin, count(*) AS students
    FROM seen_students, scale WHERE rank IS NOT NULL GROUP BY bin)
SELECT round(bin * width, 1) AS start, students,
       coalesce(round(88.0 * students / max(students) OVER (), 1), 0) AS height
FROM bins JOIN scale LEFT JOIN counts USING (bin) ORDER BY bin;

-- name: report_pass_rates
WITH entrants AS (
    SELECT min(student) AS student FROM seen_students WHERE run_id IS NOT NULL GROUP BY entrant),
troubles AS (
    SELECT slot, sum(verdict IN ('needs_gpu', 'not_built', 'not_run')) AS untried,
           sum(verdict <> 'passed') AS unpassed
    FROM seen_troubles WHERE student IN entrants GROUP BY slot),
counts AS (
    SELECT c.*, runs - coalesce(unpassed, 0) AS passed, runs - coalesce(untried, 0) AS tried
    FROM seen_cases c JOIN (SELECT count(*) AS runs FROM entrants)
    LEFT JOIN troubles USING (slot))
SELECT *, round(100.0 * passed / nullif(tried, 0)) AS percent
FROM counts ORDER BY percent NULLS LAST, slot;

-- name: report_grid_rows
SELECT student, student_id, name, pseudonym, provisional FROM seen_students WHERE run_id IS NOT NULL
ORDER BY student;

-- name: report_grid_cells
SELECT slot, verdict, problem || '/' || case_name AS label
FROM seen_troubles CROSS JOIN seen_cases USING (slot)
WHERE student = :student AND verdict <> 'passed' ORDER BY slot;

-- `reach` is the drift at the plot's top and bottom, in per cent.
-- name: report_control_plots
SELECT gpu, host, count(*) AS checks, 100 * max(abs(drift)) AS worst,
       max(5, 5 * ceil(20 * max(abs(drift)))) AS reach,
       strftime('%Y-%m-%d %H:%M', min(measured_at), 'unixepoch') AS first_at,
       strftime('%Y-%m-%d %H:%M', max(measured_at), 'unixepoch') AS last_at
FROM seen_controls GROUP BY gpu, host;

-- name: report_control_marks
SELECT round(100 * (row_number() OVER (ORDER BY measured_at) - 0.5) / count(*) OVER (), 2) AS x,
       round(50 - 5000 * drift / :reach, 1) AS y, 100 * drift AS percent,
       datetime(measured_at, 'unixepoch') AS moment
FROM seen_controls WHERE gpu = :gpu AND host = :host;

-- name: report_run
SELECT archive_sha256, cases_version, flags, toolkit, host,
       datetime(finished_at, 'unixepoch') AS finished
FROM runs WHERE id = :run_id;

-- name: report_all_findings
SELECT * FROM seen_findings WHERE student = :student ORDER BY severity DESC, problem, rule;

-- name: report_all_troubles
SELECT c.problem, c.case_name, hidden, shape, r.verdict, detail, warning, output
FROM seen_troubles r CROSS JOIN seen_cases c USING (slot)
CROSS JOIN verdicts v ON v.run_id = :run_id AND v.problem = c.problem AND v.case_name = c.case_name
WHERE student = :student AND r.verdict <> 'not_built' ORDER BY r.slot;
