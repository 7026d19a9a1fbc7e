-- name: has_roster
SELECT EXISTS (SELECT 1 FROM students WHERE on_roster);

-- name: standing_move
SELECT max(id) FROM decisions
WHERE action = 'assign' AND submission_id = :submission_id
  AND id NOT IN (SELECT undoes FROM decisions WHERE undoes IS NOT NULL);

-- name: latest_attempt
SELECT max(number) FROM score_attempts WHERE student_id = :student_id AND NOT withdrawn;

-- name: submission_content
SELECT file_name, sha256 FROM submissions WHERE id = :id;

-- name: list_held
SELECT student_id, detail FROM scores WHERE status = 'pending' AND submission_id IS NULL;
