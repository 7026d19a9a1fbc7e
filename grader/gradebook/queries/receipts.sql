-- name: upload_terms
-- An extension is personal, so a team may have several deadlines.
WITH team AS (
    SELECT due_at FROM students JOIN scores ON student_id = id
    WHERE entrant = (SELECT entrant FROM students WHERE id = :student_id)
      AND (id = :student_id OR on_roster AND excuse IS NULL)),
release AS (SELECT decided_at FROM releases JOIN decisions ON id = decision_id)
SELECT due_at, (SELECT min(due_at) FROM team) AS first_due_at,
       (SELECT max(due_at) FROM team) AS last_due_at, grace_minutes, max_late_days,
       EXISTS (SELECT 1 FROM release) AS released,
       (SELECT value FROM settings WHERE key = 'zone') AS zone,
       EXISTS (SELECT 1 FROM score_attempts WHERE student_id = :student_id AND NOT withdrawn)
           AS has_attempt,
       EXISTS (SELECT 1 FROM release CROSS JOIN student_receipts own
               CROSS JOIN receipts r ON r.id = own.receipt_id
               CROSS JOIN submissions s ON s.id = r.submission_id
               WHERE own.student_id = :student_id AND NOT is_document AND s.submitted_at > decided_at)
           AS has_attempt_since_release
FROM scores, upload_rules WHERE student_id = :student_id;

-- name: uploads_used
-- By the student's team in the last 24 hours. One that the machine failed to run is not counted.
SELECT per_day, max(per_day - count(submitted_at), 0) AS uploads_left,
       min(submitted_at) + 86400 AS next_at, (SELECT value FROM settings WHERE key = 'zone') AS zone
FROM upload_rules LEFT JOIN (
    SELECT submitted_at FROM student_receipts own CROSS JOIN receipts r ON r.id = own.receipt_id
    CROSS JOIN submissions s ON s.id = r.submission_id LEFT JOIN queue q ON q.receipt_id = r.id
    WHERE student_id = :student_id AND submitted_at > :now - 86400
      AND is_document = :is_document + 0 AND (state IS NOT 'failed' OR is_timing)
    ORDER BY submitted_at DESC LIMIT (SELECT per_day FROM upload_rules));

-- name: repeated_receipt
-- The team's latest of that kind, if it is this file, still stands, and has not failed to run.
SELECT id FROM (
    SELECT r.id, attempt, sha256, file_name
    FROM student_receipts CROSS JOIN receipts r ON r.id = receipt_id
    CROSS JOIN submissions s ON s.id = r.submission_id
    WHERE student_id = :student_id AND is_document = :is_document ORDER BY r.id DESC LIMIT 1) latest
WHERE sha256 = :sha256 AND file_name = :file_name
  AND NOT EXISTS (SELECT 1 FROM score_attempts WHERE student_id = :student_id
                  AND (number > attempt OR number = attempt AND withdrawn))
  AND NOT EXISTS (SELECT 1 FROM queue WHERE receipt_id = latest.id AND state = 'failed');

-- name: note_uploads_scored
UPDATE receipts SET is_scored = 1 WHERE NOT is_scored;

-- name: next_receipt
SELECT coalesce(max(id), 0) + 1 FROM receipts;

-- name: add_receipt
INSERT INTO receipts (id, submission_id, bytes) VALUES (:id, :submission_id, :bytes);
