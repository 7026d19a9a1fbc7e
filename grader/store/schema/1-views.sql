-- What reports and outside scripts read; docs/database.md describes the columns.

-- The run that stands for each judged submission. One from a GPU outranks any emulated one.
CREATE VIEW current_runs AS
SELECT s.id AS submission_id,
       (SELECT id FROM runs WHERE submission_id = s.id AND state = 'accepted'
        ORDER BY backend = 'gpu' DESC, id DESC LIMIT 1) AS run_id
FROM submissions s WHERE run_id IS NOT NULL;

-- What each student handed in, numbered from 1, with the newest patched copy in the original's
-- place. Without a time an attempt is on time, unless the platform, which knows of no extension
-- of ours, marked it late.
CREATE VIEW attempts AS
WITH patches AS (
    SELECT patch_of, max(id) AS id FROM submissions WHERE patch_of IS NOT NULL GROUP BY patch_of),
deadline AS (
    SELECT (SELECT value + 0 FROM settings WHERE key = 'due_at') AS due_at,
           (SELECT value + 0 FROM settings WHERE key = 'grace_s') AS grace_s)
SELECT s.student_id,
       row_number() OVER (PARTITION BY s.student_id ORDER BY s.attempt, s.id) AS number,
       s.id AS original_id, coalesce(p.id, s.id) AS submission_id, s.submitted_at,
       coalesce(x.due_at, d.due_at) AS due_at,
       coalesce(s.submitted_at <= coalesce(x.due_at, d.due_at) + d.grace_s,
                NOT s.marked_late OR x.due_at IS NOT NULL) AS on_time
FROM submissions s CROSS JOIN deadline d
LEFT JOIN patches p ON p.patch_of = s.id
LEFT JOIN extensions x ON x.student_id = s.student_id
WHERE s.patch_of IS NULL;

-- The attempts that must be judged under the policy that score_update last stored.
CREATE VIEW wanted_submissions AS
WITH policy AS (SELECT coalesce(max(value), 'last') AS rule FROM settings WHERE key = 'attempt'),
ordered AS (
    SELECT a.*, rule,
           row_number() OVER (PARTITION BY student_id
                              ORDER BY rule = 'last_on_time' AND on_time DESC,
                                       iif(rule = 'first', number, -number)) AS preference
    FROM attempts a, policy)
SELECT o.submission_id, o.student_id, st.name, s.file_name, s.sha256,
       o.number, o.original_id, o.submitted_at, o.due_at, o.on_time, o.preference
FROM ordered o JOIN submissions s ON s.id = o.submission_id JOIN students st ON st.id = o.student_id
WHERE o.preference = 1 OR o.rule = 'best';

-- The run that counts for each student who has one. It follows a new run at once, except that only
-- score_update can tell which of several attempts is the best.
CREATE VIEW counting_runs AS
SELECT student_id, submission_id, run_id FROM (
    SELECT w.student_id, w.submission_id, c.run_id,
           row_number() OVER (PARTITION BY w.student_id
                              ORDER BY e.merit DESC NULLS LAST, e.times DESC, e.log_product,
                                       w.preference) AS choice
    FROM wanted_submissions w JOIN current_runs c USING (submission_id)
    LEFT JOIN entries e ON e.submission_id = w.submission_id)
WHERE choice = 1;

CREATE VIEW excused AS
SELECT student_id, reason FROM (
    SELECT student_id, action, reason, max(id) FROM decisions
    WHERE action IN ('excuse', 'unexcuse') GROUP BY student_id)
WHERE action = 'excuse';

-- Every adjustment, and the newest imported mark or comment under each label.
CREATE VIEW marks AS
SELECT id, student_id, subject AS label, points, reason AS comment, decided_by, decided_at
FROM decisions d
WHERE action = 'adjust' OR action = 'mark' AND NOT EXISTS (
    SELECT 1 FROM decisions later
    WHERE later.student_id = d.student_id AND later.action = 'mark'
      AND later.subject = d.subject COLLATE NOCASE AND later.id > d.id);

CREATE VIEW grades AS
SELECT st.id AS student_id, st.name,
       CASE WHEN r.id IS NOT NULL THEN r.status
            WHEN st.id IN (SELECT student_id FROM submissions) THEN 'pending'
            ELSE 'missing' END AS status,
       (SELECT coalesce(sum(passed), 0) FROM entry_problems WHERE submission_id = sc.submission_id)
           AS cases_passed,
       (SELECT count(*) FROM cases) AS cases_total,
       sc.base, sc.bonus, sc.deductions, sc.total, sc.rank,
       (SELECT coalesce(sum(unchecked), 0) FROM entry_problems
        WHERE submission_id = sc.submission_id) AS cases_unchecked,
       coalesce(sc.provisional <> '', 0) AS provisional,
       coalesce(sc.provisional, '') AS provisional_reason,
       st.id IN (SELECT student_id FROM excused) AS excused,
       coalesce(r.cases_version <> (SELECT value FROM settings WHERE key = 'cases_version'), 0)
           AS outdated,
       coalesce(e.late_days, 0) AS late_days,
       st.pseudonym, sc.submission_id, sc.run_id, e.number AS attempt, s.file_name,
       coalesce(o.submitted_at, s.submitted_at) AS submitted_at, r.backend, r.gpu,
       coalesce(r.detail, s.trouble, '') AS detail
FROM students st
LEFT JOIN scores sc ON sc.student_id = st.id
LEFT JOIN entries e ON e.submission_id = sc.submission_id
LEFT JOIN submissions s ON s.id = sc.submission_id
LEFT JOIN submissions o ON o.id = s.patch_of
LEFT JOIN runs r ON r.id = sc.run_id;

CREATE VIEW problem_results AS
SELECT sc.student_id, p.name AS problem, p.position, ep.passed AS cases_passed,
       ep.failed AS cases_failed, ep.unchecked AS cases_unchecked, ep.base, ep.bonus,
       p.points AS max_base, p.bonus AS max_bonus, ep.withheld, ep.unranked
FROM scores sc JOIN entry_problems ep USING (submission_id) JOIN problems p ON p.name = ep.problem;

-- Of a hidden case, detail, warning, output and shape are for staff only.
CREATE VIEW case_results AS
SELECT sc.student_id, v.problem, v.case_name, v.verdict, t.median_ms, k.rank, v.detail,
       t.low_ms, t.high_ms, t.rounds, k.field,
       iif(v.verdict = 'passed',
           round(c.weight * iif(c.trivial, ep.per_trivial_weight, ep.per_weight), 4),
           0.0) AS points,
       round(coalesce(k.bonus, 0), 4) AS bonus,
       iif(c.ranked AND v.verdict = 'passed' AND k.rank IS NULL,
           coalesce(nullif(ep.unranked, ''), v.unranked), '') AS unranked,
       c.hidden, c.timed, c.ranked, c.trivial, c.position, c.shape, v.warning, v.output,
       r.backend = 'emulator' AS provisional, r.gpu, sc.run_id,
       m.name AS measure, t.median_ms * m.per_ms AS cycles, p.kernel_ms
FROM scores sc
CROSS JOIN runs r ON r.id = sc.run_id
CROSS JOIN verdicts v ON v.run_id = sc.run_id
CROSS JOIN cases c ON c.problem = v.problem AND c.name = v.case_name
LEFT JOIN entry_problems ep ON ep.submission_id = sc.submission_id AND ep.problem = v.problem
LEFT JOIN timings t ON (t.run_id, t.problem, t.case_name) = (v.run_id, v.problem, v.case_name)
LEFT JOIN measures m ON (m.run_id, m.problem, m.case_name) = (v.run_id, v.problem, v.case_name)
LEFT JOIN profiles p ON (p.run_id, p.problem, p.case_name) = (v.run_id, v.problem, v.case_name)
LEFT JOIN case_ranks k ON (k.run_id, k.problem, k.case_name) = (v.run_id, v.problem, v.case_name);

-- The findings about each attempt that counts, dismissed ones too. Students may read all but
-- staff_detail.
CREATE VIEW all_findings AS
SELECT f.student_id, f.problem, f.rule, f.severity, f.detail, f.points, f.staff_detail,
       CASE d.action WHEN 'raise' THEN 'raised' WHEN 'confirm' THEN 'confirmed'
                     WHEN 'dismiss' THEN 'dismissed' ELSE '' END AS ruling,
       coalesce(d.reason, '') AS reason, d.decided_by, d.decided_at
FROM scores sc
JOIN entry_findings f ON f.student_id = sc.student_id
                     AND f.submission_id = iif(sc.run_id IS NULL, 0, sc.submission_id)
LEFT JOIN decisions d ON d.id = f.ruling_id;

CREATE VIEW findings AS
SELECT * FROM all_findings WHERE ruling <> 'dismissed';

-- The lines of `cugrade explain`, all fit for the student to read.
CREATE VIEW explanations AS
SELECT student_id, position, kind, subject, points, text FROM score_lines;

-- The staff solution's times on the model of GPU that the class is ranked on.
CREATE VIEW staff_times AS
SELECT t.problem, t.case_name, t.median_ms, t.low_ms, t.high_ms, s.gpu, s.run_id
FROM staff_runs s JOIN timings t USING (run_id)
WHERE s.gpu = (SELECT value FROM settings WHERE key = 'ranking_gpu');
