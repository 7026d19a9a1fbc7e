-- name: appeal_history
SELECT opened_at, text, answer, answered_at, answer IS NULL AS waits,
       coalesce((SELECT value FROM settings WHERE key = 'zone'), 'UTC') AS zone
FROM appeals WHERE student_id = :student_id ORDER BY id;
