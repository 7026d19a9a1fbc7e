-- A team goes out once, under its first member's id, or a checker would match them with each other.
-- name: sources_students
SELECT min(student_id) AS student_id, iif(team = '', name, team) AS name, run_id,
       strftime('%Y-%m-%dT%H:%M:%SZ', submitted_at, 'unixepoch') AS submitted
FROM grades WHERE run_id IS NOT NULL GROUP BY entrant ORDER BY 1;

-- A run's files. Those beyond its first 2 MB, counted from the smallest, are too large and have no
-- content here. length() is the only function that does not load the whole of a blob.
-- The .cu files come first, so that the main one keeps its line numbers in an export.
-- name: sources_files
WITH sizes AS MATERIALIZED (
    SELECT path, length(content) AS bytes FROM sources WHERE run_id = :run_id),
files AS (SELECT *, sum(bytes) OVER (ORDER BY bytes, path) > 2000000 AS too_large FROM sizes)
SELECT *, iif(too_large, NULL, (SELECT content FROM sources
                                WHERE run_id = :run_id AND path = files.path)) AS content
FROM files ORDER BY path NOT LIKE '%.cu', path;
