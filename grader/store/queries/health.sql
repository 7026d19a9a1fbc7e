-- name: has_runs
SELECT EXISTS (SELECT 1 FROM runs);

-- name: has_uploads
SELECT EXISTS (SELECT 1 FROM submissions);
