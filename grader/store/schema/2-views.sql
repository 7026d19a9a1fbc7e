-- What reports and outside scripts read; docs/database.md describes the columns. Views only
-- project: none of them decides what counts.

CREATE VIEW cases AS
SELECT problem, name, position, hidden, timed, ranked, trivial, weight, shape FROM case_versions
WHERE cases_version = (SELECT value FROM settings WHERE key = 'cases_version');

CREATE VIEW intake_notes AS
SELECT * FROM scan_notes UNION SELECT * FROM class_notes WHERE kind <> 'warning';

CREATE VIEW attempts AS
SELECT student_id, number, original_id, submission_id, submitted_at, due_at, on_time, time_source,
       file_name, origin, withdrawn
FROM score_attempts;

CREATE VIEW wanted_submissions AS
SELECT submission_id, student_id, name, a.file_name, sha256, number, original_id, a.submitted_at,
       due_at, on_time, preference
FROM score_attempts a JOIN submissions s ON s.id = submission_id
JOIN students st ON st.id = student_id
WHERE preference IS NOT NULL;

CREATE VIEW current_runs AS
SELECT submission_id, run_id FROM score_attempts WHERE run_id IS NOT NULL
UNION SELECT original_id, original_run_id FROM score_attempts WHERE original_run_id IS NOT NULL;

CREATE VIEW counting_runs AS
SELECT student_id, submission_id, run_id FROM scores WHERE run_id IS NOT NULL;

CREATE VIEW excused AS SELECT student_id, excuse AS reason FROM scores WHERE excuse IS NOT NULL;

CREATE VIEW marks AS
SELECT id, m.student_id, subject AS label, iif(unit = 'points', amount, points) AS points,
       reason AS comment, decided_by, decided_at, amount, unit
FROM score_decisions m JOIN decisions ON id = decision_id WHERE is_mark ORDER BY id;

CREATE VIEW grades AS
SELECT st.id AS student_id, name, sc.status, cases_passed, cases_total, base, bonus, deductions,
       total, rank, cases_unchecked, provisional <> '' AS provisional,
       provisional AS provisional_reason, excuse IS NOT NULL AS excused, outdated, late_days,
       pseudonym, sc.submission_id, run_id, attempt, file_name, submitted_at, backend, gpu,
       sc.detail, team, entrant, free_late_days, on_roster, revision
FROM students st JOIN scores sc ON sc.student_id = st.id LEFT JOIN runs r ON r.id = run_id;

CREATE VIEW problem_results AS
SELECT student_id, problem, position, passed AS cases_passed, failed AS cases_failed,
       unchecked AS cases_unchecked, base, sp.bonus, points AS max_base, p.bonus AS max_bonus,
       withheld, unranked
FROM score_problems sp JOIN problems p ON p.name = problem;

-- Of a hidden case, detail, warning, output and shape are for staff only.
CREATE VIEW case_results AS
SELECT sc.student_id, v.problem, v.case_name, v.verdict, t.median_ms, k.rank, v.detail,
       t.low_ms, t.high_ms, t.rounds, k.field,
       iif(v.verdict = 'passed',
           round(c.weight * iif(c.trivial, sp.per_trivial_weight, sp.per_weight), 4),
           0.0) AS points,
       round(coalesce(k.bonus, 0), 4) AS bonus,
       iif(c.ranked AND v.verdict = 'passed' AND k.rank IS NULL,
           coalesce(nullif(sp.unranked, ''), nullif(k.unranked, ''), v.unranked), '') AS unranked,
       c.hidden, c.timed, c.ranked, c.trivial, c.position, c.shape, v.warning, v.output,
       r.backend = 'emulator' AS provisional, r.gpu, sc.run_id,
       m.name AS measure, t.median_ms * m.per_ms AS cycles, p.kernel_ms
FROM scores sc
CROSS JOIN runs r ON r.id = sc.run_id
CROSS JOIN verdicts v ON v.run_id = sc.run_id
CROSS JOIN case_versions c
        ON (c.cases_version, c.problem, c.name) = (sc.cases_version, v.problem, v.case_name)
CROSS JOIN score_problems sp ON sp.student_id = sc.student_id AND sp.problem = v.problem
LEFT JOIN timings t ON (t.run_id, t.problem, t.case_name) = (v.run_id, v.problem, v.case_name)
LEFT JOIN measures m ON (m.run_id, m.problem, m.case_name) = (v.run_id, v.problem, v.case_name)
LEFT JOIN profiles p ON (p.run_id, p.problem, p.case_name) = (v.run_id, v.problem, v.case_name)
LEFT JOIN case_ranks k
       ON (k.student_id, k.problem, k.case_name) = (sc.student_id, v.problem, v.case_name);

-- The findings about each attempt that counts, dismissed ones too. Students may read all but
-- staff_detail.
CREATE VIEW all_findings AS
SELECT f.student_id, f.problem, f.rule, f.severity, f.detail, f.points, f.staff_detail,
       CASE d.action WHEN 'raise' THEN 'raised' WHEN 'confirm' THEN 'confirmed'
                     WHEN 'dismiss' THEN 'dismissed' ELSE '' END AS ruling,
       coalesce(d.reason, '') AS reason, d.decided_by, d.decided_at
FROM score_findings f
JOIN scores sc ON sc.student_id = f.student_id AND f.attempt = coalesce(sc.attempt, 0)
LEFT JOIN decisions d ON d.id = f.ruling_id;

CREATE VIEW findings AS SELECT * FROM all_findings WHERE ruling <> 'dismissed';

-- The lines of `cugrade explain`, all fit for the student to read.
CREATE VIEW explanations AS
SELECT student_id, position, kind, subject, points, text FROM score_lines;

-- The staff solution's times on the model of GPU that the class is ranked on.
CREATE VIEW staff_times AS
SELECT t.problem, t.case_name, t.median_ms, t.low_ms, t.high_ms, s.gpu, s.run_id
FROM staff_runs s JOIN timings t USING (run_id)
WHERE s.gpu = (SELECT value FROM settings WHERE key = 'ranking_gpu');
