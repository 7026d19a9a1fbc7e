-- name: appeals_count_proposals
SELECT count(*) FROM runs r LEFT JOIN submissions s ON s.id = r.submission_id
WHERE state = 'proposed' AND (?1 IS NULL OR student_id = ?1);

-- name: appeals_proposals
SELECT student_id, 'run ' || group_concat(r.id, ', ') AS runs
FROM runs r JOIN submissions s ON s.id = r.submission_id
WHERE state = 'proposed' AND (?1 IS NULL OR student_id = ?1) GROUP BY student_id;

-- name: appeals_settle
UPDATE runs SET state = ?2
WHERE state = 'proposed'
  AND (?1 IS NULL OR submission_id IN (SELECT id FROM submissions WHERE student_id = ?1));

-- name: appeals_count_powerless
SELECT count(*) FROM runs new JOIN runs old USING (submission_id)
WHERE new.state = 'proposed' AND new.backend = 'emulator'
  AND old.state = 'accepted' AND old.backend = 'gpu';

-- name: appeals_is_released
SELECT count(*) FROM settings WHERE key = 'released_at';

-- name: appeals_release
INSERT INTO settings (key, value) VALUES ('released_at', strftime('%s'));

-- name: appeals_let_go
DELETE FROM held_ranks;
DELETE FROM held_places;
