-- name: score_add_evidence
-- How staff packed a patched copy is not the student's doing: the original's format counts.
INSERT INTO entry_findings (student_id, submission_id, problem, rule, severity, detail)
SELECT student_id, submission_id, problem, rule, severity, detail
FROM entries JOIN evidence USING (run_id)
WHERE rule <> 'archive_format' OR submission_id = original_id
UNION ALL
SELECT e.student_id, e.submission_id, problem, rule, severity, detail
FROM entries e JOIN current_runs c ON c.submission_id = e.original_id
JOIN evidence v ON v.run_id = c.run_id
WHERE rule = 'archive_format' AND e.submission_id <> e.original_id
UNION ALL
SELECT student_id, submission_id, '', 'marked_late', 'deduction',
       'the platform marked it late, without saying by how much'
FROM entries JOIN attempts USING (student_id, submission_id)
WHERE NOT on_time AND (submitted_at IS NULL OR due_at IS NULL);

-- name: score_late_attempts
SELECT submission_id, submitted_at, due_at FROM wanted_submissions
WHERE NOT on_time AND submitted_at > due_at;

-- name: score_add_lateness
UPDATE entries SET late_days = ?2, too_late = ?3 WHERE submission_id = ?1;
INSERT INTO entry_findings (student_id, submission_id, problem, rule, severity, detail)
SELECT student_id, submission_id, '', ?4, 'deduction', ?5 FROM entries WHERE submission_id = ?1;

-- name: score_working_entries
-- An untouched starter passes no ordinary case, so handing it in is never taken for copying.
SELECT submission_id, run_id FROM entries e
WHERE EXISTS (SELECT 1 FROM sources WHERE run_id = e.run_id)
  AND EXISTS (SELECT 1 FROM verdicts v CROSS JOIN cases c
              WHERE v.run_id = e.run_id AND (c.problem, c.name) = (v.problem, v.case_name)
                AND verdict = 'passed' AND NOT trivial);

-- name: score_sources
SELECT content FROM sources WHERE run_id = ?1 ORDER BY length(content), content;

-- name: score_set_digest
UPDATE entries SET digest = ?2 WHERE submission_id = ?1;

-- name: score_add_identical
WITH groups AS (
    SELECT digest, count(DISTINCT student_id) - 1 AS others FROM entries
    WHERE digest IS NOT NULL GROUP BY digest HAVING others)
INSERT OR IGNORE INTO entry_findings
    (student_id, submission_id, problem, rule, severity, detail, staff_detail)
SELECT student_id, submission_id, '', 'identical', 'review',
       'the source is identical to that of another submission',
       (SELECT 'the same as ' || group_concat(student_id, ', ') FROM (
            SELECT DISTINCT student_id FROM entries
            WHERE digest = e.digest AND student_id <> e.student_id ORDER BY student_id LIMIT 8))
       || iif(others > 8, printf(' and %d more', others - 8), '')
FROM groups JOIN entries e USING (digest);

-- name: score_apply_rulings
-- What staff raised, or confirmed as a violation, stands whether or not a regrade sees it again.
INSERT INTO entry_findings (student_id, submission_id, problem, rule, severity, detail)
SELECT d.student_id, coalesce(e.submission_id, 0), problem, subject, severity, detail
FROM decisions d LEFT JOIN entries e USING (student_id)
WHERE (action = 'raise' OR action = 'confirm' AND severity = 'violation')
  AND (d.original_id IS NULL OR d.original_id = e.original_id)
ORDER BY d.id
ON CONFLICT DO UPDATE SET severity = excluded.severity, detail = excluded.detail;

UPDATE entry_findings AS f SET (ruling_id, dismissed) = (
    SELECT max(d.id), coalesce(action = 'dismiss', 0) FROM decisions d
    WHERE d.student_id = f.student_id AND action IN ('raise', 'confirm', 'dismiss')
      AND (d.problem, d.subject) = (f.problem, f.rule)
      AND (d.original_id IS NULL OR d.original_id = (SELECT original_id FROM entries
                                                     WHERE submission_id = f.submission_id)));

UPDATE entries AS e SET too_late = 0
WHERE too_late AND EXISTS (SELECT 1 FROM entry_findings
                           WHERE (student_id, submission_id) = (e.student_id, e.submission_id)
                             AND rule = 'late' AND dismissed);
