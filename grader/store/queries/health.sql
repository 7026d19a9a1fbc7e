-- name: has_runs
SELECT EXISTS (SELECT 1 FROM runs);

-- name: has_unscored_uploads
SELECT EXISTS (SELECT 1 FROM receipts WHERE NOT is_scored);

-- name: has_uploads
SELECT EXISTS (SELECT 1 FROM submissions);
