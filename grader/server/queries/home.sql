-- name: request_row
-- What every page of the server's can show.
SELECT :viewer_id AS viewer_id, :viewer_name AS viewer_name, :viewer_is_staff AS viewer_is_staff,
       :viewer_has_link AS viewer_has_link, :form_key AS form_key, :root AS root, :base AS base,
       :site_title AS site_title,
       (SELECT value FROM settings WHERE key = 'assignment') AS assignment,
       (SELECT value FROM settings WHERE key = 'title') AS title,
       EXISTS (SELECT 1 FROM releases) AS released;

-- name: refusal_row
SELECT :message AS message,
       CASE :status WHEN 401 THEN 'You are not signed in' WHEN 404 THEN 'Not found'
                    WHEN 500 THEN 'Something went wrong' ELSE 'Refused' END AS heading;

-- name: assignment_has_opened
SELECT opens_at <= strftime('%s', 'now') + 0 FROM upload_rules;

-- name: upload_most_mib
SELECT mib FROM upload_rules;

-- The home page has a row from each assignment's database. They are gathered in server.db's.
-- name: home_assignment
SELECT json_object(
    'assignment', (SELECT value FROM settings WHERE key = 'assignment'),
    'title', (SELECT value FROM settings WHERE key = 'title'),
    'zone', (SELECT value FROM settings WHERE key = 'zone'),
    'released', EXISTS (SELECT 1 FROM releases),
    'due_at', iif(:is_staff, (SELECT min(due_at) FROM scores),
                  (SELECT due_at FROM scores WHERE student_id = s.id)),
    'handed_in', EXISTS (SELECT 1 FROM score_attempts WHERE student_id = s.id AND NOT withdrawn)
                 OR EXISTS (SELECT 1 FROM student_receipts
                            WHERE student_id = :student_id AND attempt IS NULL AND NOT :is_staff)
    ) AS json
FROM upload_rules LEFT JOIN students s ON s.id = :student_id AND on_roster AND NOT :is_staff
WHERE :is_staff OR s.id IS NOT NULL AND opens_at <= strftime('%s', 'now') + 0;

-- name: home_begin
CREATE TEMP TABLE IF NOT EXISTS home (json TEXT);
DELETE FROM home;

-- name: home_add
INSERT INTO home VALUES (:json);

-- name: home_row
SELECT count(*) AS assignment_count FROM home;

-- name: home_assignments
SELECT json_extract(json, '$.assignment') AS assignment, json_extract(json, '$.title') AS title,
       json_extract(json, '$.zone') AS zone, json_extract(json, '$.released') AS released,
       json_extract(json, '$.due_at') AS due_at, json_extract(json, '$.handed_in') AS handed_in
FROM home;

-- name: own_link_row
SELECT :link AS link;
