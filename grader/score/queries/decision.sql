-- name: decision_add
INSERT INTO decisions (decided_at, decided_by, action, student_id, original_id, problem, subject,
                       severity, detail, points, reason)
VALUES (strftime('%s'), ?1, ?2, ?3, nullif(?4, 0), coalesce(?5, ''), coalesce(?6, ''),
        coalesce(?7, ''), coalesce(?8, ''), iif(?2 IN ('adjust', 'mark'), ?9, NULL), ?10);

-- name: decision_has_student
SELECT count(*) FROM students WHERE id = ?1;

-- name: decision_students_alike
SELECT count(*) AS count, id FROM students WHERE ltrim(id, '0') = ltrim(?1, '0') COLLATE NOCASE;

-- name: decision_attempt
SELECT original_id FROM attempts
WHERE student_id = ?1
  AND iif(?2, number = ?2,
          submission_id = (SELECT submission_id FROM scores WHERE student_id = ?1));
