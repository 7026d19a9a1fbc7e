-- name: has_problem
SELECT count(*) FROM problems WHERE name = :name;

-- name: finding_stands
SELECT count(*) FROM findings WHERE (student_id, problem, rule) = (:student_id, :problem, :rule);

-- name: team_upload
-- The upload that counts for the student, if they have mates.
SELECT original_id FROM scores JOIN score_attempts USING (student_id, submission_id)
JOIN students own ON own.id = student_id
WHERE student_id = :student_id AND preference
  AND (SELECT count(*) FROM students WHERE entrant = own.entrant) > 1
ORDER BY preference;

-- name: findings_to_rule_on
-- Of that attempt, or with 0 of the one that counts. A finding that was raised by hand belongs to
-- no one upload, and neither does a ruling on it.
SELECT iif(f.problem = '', rule, f.problem || '/' || rule) AS name, f.problem, rule, f.severity,
       found_severity, f.detail, count(*) OVER (PARTITION BY rule) AS namesakes,
       iif(d.id IS NULL OR d.submission_id AND action <> 'raise', a.original_id, NULL) AS upload_id,
       iif(action = 'raise', d.id, raise_id) AS raise_id, f.attempt
FROM score_findings f
LEFT JOIN score_attempts a ON (a.student_id, a.number) = (f.student_id, f.attempt)
LEFT JOIN decisions d ON d.id = f.ruling_id
WHERE f.student_id = :student_id
  AND f.attempt = iif(:attempt, :attempt,
                      (SELECT coalesce(attempt, 0) FROM scores WHERE student_id = :student_id))
ORDER BY name;
