-- name: comments_file
-- Of the run that counts: the file of that path, or else the only one whose path ends so.
WITH fitting AS (
    SELECT path, run_id, submission_id FROM scores JOIN sources USING (run_id)
    WHERE student_id = :student_id
      AND (:path = '' OR substr('/' || path, -length(:path) - 1) = '/' || :path))
SELECT path, content, submission_id FROM fitting JOIN sources USING (run_id, path)
WHERE path = :path OR (SELECT count(*) FROM fitting) = 1;

-- name: comments_paths
SELECT coalesce(group_concat(path, ', '), 'none') AS paths FROM scores JOIN sources USING (run_id)
WHERE student_id = :student_id;

-- name: comments_newest
SELECT max(id) FROM line_comments WHERE (student_id, path, line) = (:student_id, :path, :line);

-- name: comments_standing
SELECT * FROM line_comments WHERE student_id = :student_id AND id = :id;
