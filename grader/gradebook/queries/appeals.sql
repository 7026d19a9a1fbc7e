-- name: appeal_chance
-- One row. `obstacle` is '' if the student may appeal now.
SELECT CASE WHEN released_at IS NULL THEN 'the grades are not released yet'
            WHEN EXISTS (SELECT 1 FROM appeals WHERE student_id = :student_id AND answer IS NULL)
                THEN 'your last appeal still waits for its answer'
            WHEN days = 0 THEN 'this course takes no appeals here; ask the staff'
            WHEN strftime('%s') + 0 > released_at + days * 86400
                THEN 'the time for appeals is over; ask the staff'
            WHEN (SELECT count(*) FROM appeals WHERE student_id = :student_id) >= 5
                THEN 'you have appealed 5 times, which is the limit; ask the staff'
            ELSE '' END AS obstacle,
       iif(days < 3650, released_at + days * 86400, NULL) AS closes_at,
       coalesce((SELECT value FROM settings WHERE key = 'zone'), 'UTC') AS zone
FROM (SELECT (SELECT decided_at FROM releases JOIN decisions ON id = decision_id) AS released_at,
             (SELECT value + 0 FROM settings WHERE key = 'appeal_days') AS days);

-- name: appeal_to_answer
SELECT id FROM appeals WHERE student_id = :student_id ORDER BY iif(answer IS NULL, id, NULL) NULLS LAST, id DESC;

-- name: appeals_list
SELECT a.*, trim(student_id || ' ' || name) || ' appealed:' AS appellant,
       answered_by || ' answered:' AS answerer,
       coalesce((SELECT value FROM settings WHERE key = 'zone'), 'UTC') AS zone
FROM appeals a JOIN students s ON s.id = student_id
WHERE iif(:student_id IS NULL, answer IS NULL, student_id = :student_id) ORDER BY a.id;
