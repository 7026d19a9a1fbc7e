-- These are about server.db.

-- name: site_start
DELETE FROM served;
INSERT OR REPLACE INTO settings VALUES ('listen', :listen), ('port', :port);

-- name: site_add_served
INSERT INTO served (assignment, results) VALUES (:assignment, :results);

-- name: site_served
SELECT assignment, results FROM served ORDER BY position;

-- name: site_own_address
SELECT printf('http://%s:%s', CASE WHEN host.value IN ('0.0.0.0', '::') THEN 'localhost'
                                   WHEN host.value LIKE '%:%' THEN '[' || host.value || ']'
                                   ELSE host.value END, port.value) AS address
FROM settings host, settings port WHERE host.key = 'listen' AND port.key = 'port';

-- name: link_holder
SELECT is_staff, person FROM links WHERE token = :token AND revoked_at IS NULL;

-- name: link_of_person
INSERT OR IGNORE INTO links VALUES (:token, :is_staff, :person, strftime('%s', 'now'), NULL);
SELECT token FROM links WHERE is_staff = :is_staff AND person = :person AND revoked_at IS NULL;

-- name: link_revoke
UPDATE links SET revoked_at = strftime('%s', 'now') WHERE person = :person AND revoked_at IS NULL;

-- The rest are about an assignment's results.

-- name: student_of_id
SELECT id, name FROM students WHERE id = :who AND on_roster;

-- name: student_of_login
-- Nobody, if two students could be meant.
SELECT min(id) AS id, s.name FROM roster_rows r JOIN students s ON s.id = r.student_id
WHERE roster_id = (SELECT max(id) FROM rosters) AND on_roster
  AND :who COLLATE NOCASE IN (student_id, login, email)
GROUP BY roster_id HAVING count(DISTINCT id) = 1;

-- name: students_on_roster
SELECT id, name, email FROM students JOIN emails ON student_id = id WHERE on_roster ORDER BY id;
