-- name: rulings_has_problem
SELECT count(*) FROM problems WHERE name = ?1;

-- name: rulings_stands
SELECT count(*) FROM findings WHERE (student_id, problem, rule) = (?1, ?2, ?3);

-- name: rulings_findings
-- Of the attempt ?2, or with 0 of the one that counts. A finding that was raised by hand belongs to
-- no one attempt, and neither does a ruling on it.
SELECT iif(f.problem = '', rule, f.problem || '/' || rule) AS name, f.problem, rule, f.severity,
       f.detail, count(*) OVER (PARTITION BY rule) AS namesakes,
       iif(d.id IS NULL, e.original_id, d.original_id) AS original_id
FROM entry_findings f
LEFT JOIN entries e USING (submission_id) LEFT JOIN decisions d ON d.id = f.ruling_id
WHERE f.student_id = ?1
  AND iif(?2, e.original_id = ?2,
          f.submission_id = (SELECT iif(run_id IS NULL, 0, submission_id) FROM scores
                             WHERE student_id = ?1))
ORDER BY name;
