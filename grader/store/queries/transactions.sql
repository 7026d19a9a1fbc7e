-- name: begin
BEGIN IMMEDIATE;

-- name: commit
COMMIT;

-- name: rollback
ROLLBACK;

-- name: begin_nested
SAVEPOINT nested;

-- name: commit_nested
RELEASE nested;

-- name: rollback_nested
ROLLBACK TO nested;
RELEASE nested;
