-- name: decision_add
INSERT INTO decisions (decided_at, decided_by, action, student_id, platform, platform_id, on_roster,
                       own_upload_id, submission_id, undoes, raise_id, problem, subject, severity,
                       detail, amount, unit, moment, reason, items, by_items, line)
SELECT strftime('%s'), :decided_by, :action, :student_id, coalesce(platform, ''),
       coalesce(platform_id, ''), coalesce(on_roster, 0), own_upload_id, nullif(:submission_id, 0),
       nullif(:undoes, 0), nullif(:raise_id, 0), coalesce(:problem, ''), coalesce(:subject, ''),
       :severity, :detail, :amount, :unit, nullif(:moment, 0), :reason, coalesce(:items, ''),
       :by_items, nullif(:line, 0)
FROM (SELECT 1) LEFT JOIN students ON id = :student_id;
SELECT last_insert_rowid();

-- name: student_by_id
SELECT id FROM students WHERE id = :who;

-- name: student_by_loose_id
SELECT id FROM (SELECT id, count(*) AS found FROM students
                WHERE id_key(id) = id_key(:who))
WHERE found = 1;

-- name: students_by_team
SELECT id FROM students WHERE team = :who COLLATE NOCASE AND team <> '' ORDER BY id;

-- name: decision_attempt
SELECT a.*, iif(time_source = 'roster', a.submitted_at, 0) AS roster_time
FROM score_attempts a JOIN scores sc USING (student_id)
WHERE student_id = :student_id
  AND iif(:number, number = :number, a.submission_id = sc.submission_id AND preference)
ORDER BY number IS NOT sc.attempt, preference;
