-- name: number_attempts
-- By time, then by the platform's serial number, then by arrival. An attempt that lacks a time or
-- a number is placed as if it had the highest of those that arrived before it.
WITH placed AS (
    SELECT id, student_id, arrival, dropped_ns,
           coalesce(submitted_at, max(submitted_at) OVER earlier, 0) AS moment,
           coalesce(serial, max(serial) OVER earlier, 0) AS number
    FROM submissions WHERE patch_of IS NULL
    WINDOW earlier AS (PARTITION BY student_id ORDER BY arrival, serial, dropped_ns, id)),
numbered AS (
    SELECT id, row_number() OVER (PARTITION BY student_id
                                  ORDER BY moment, number, arrival, dropped_ns, id) AS attempt
    FROM placed)
UPDATE submissions SET attempt = n.attempt FROM numbered n
WHERE n.id = submissions.id AND n.attempt <> submissions.attempt;
UPDATE submissions
SET (student_id, attempt, submitted_at, time_source, marked_late) =
    (SELECT student_id, attempt, submitted_at, time_source, marked_late FROM submissions o
     WHERE o.id = submissions.patch_of)
WHERE patch_of IS NOT NULL;

-- name: apply_roster_times
-- A roster's time goes to the latest attempt, and once only: the next attempt needs a newer time.
UPDATE submissions AS s SET submitted_at = st.roster_time, time_source = 'roster'
FROM students st
WHERE st.id = s.student_id AND st.roster_time IS NOT NULL AND s.time_source IN ('', 'roster')
  AND NOT EXISTS (SELECT 1 FROM submissions WHERE student_id = st.id
                  AND (attempt > s.attempt OR submitted_at = st.roster_time));
DELETE FROM intake_notes WHERE kind = 'time' AND detail LIKE 'the roster''s time %';
INSERT OR IGNORE INTO intake_notes
SELECT 'time', st.id,
       printf('the roster''s time belongs to an earlier attempt, so %s has none', s.origin)
FROM students st JOIN submissions s ON s.student_id = st.id
WHERE st.roster_time IS NOT NULL AND s.submitted_at IS NULL AND s.patch_of IS NULL
  AND s.attempt = (SELECT max(attempt) FROM submissions WHERE student_id = st.id);

-- name: add_patched_attempt
INSERT INTO submissions (student_id, file_name, sha256, origin, patch_of)
SELECT student_id, ?2, ?3, ?4, coalesce(patch_of, id) FROM submissions WHERE id = ?1
RETURNING id;

-- name: set_attempt_time
-- Of attempt ?2, or of the latest if that is 0.
UPDATE submissions SET submitted_at = ?3, time_source = 'staff'
WHERE student_id = ?1 AND patch_of IS NULL
  AND attempt = iif(?2, ?2, (SELECT max(attempt) FROM submissions WHERE student_id = ?1))
RETURNING id;

-- name: list_received
SELECT student_id, attempt, submitted_at, time_source, marked_late, patch_of, origin, commit_id
FROM submissions WHERE ?1 IS NULL OR student_id = ?1 ORDER BY student_id, attempt, id;

-- name: list_intake_notes
SELECT kind, subject, detail FROM intake_notes ORDER BY kind, subject;

-- name: list_missing
SELECT id, name FROM students WHERE on_roster AND id NOT IN (SELECT student_id FROM submissions);

-- name: list_unknown
SELECT id, name FROM students
WHERE NOT on_roster AND EXISTS (SELECT 1 FROM students WHERE on_roster);

-- name: count_class
SELECT (SELECT count(*) FROM students WHERE on_roster) AS on_roster,
       count(DISTINCT student_id) AS senders, count(*) AS attempts
FROM submissions WHERE patch_of IS NULL;
