-- name: sources_students
SELECT student_id, name, run_id, strftime('%Y-%m-%dT%H:%M:%SZ', submitted_at, 'unixepoch') AS submitted
FROM grades WHERE run_id IS NOT NULL ORDER BY student_id;

-- The .cu files come first, so that the main one keeps its line numbers.
-- name: sources_files
SELECT content FROM sources WHERE run_id = :run_id ORDER BY path NOT LIKE '%.cu', path;
