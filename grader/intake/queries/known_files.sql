-- What a scan learns waits in a temporary table, so that copying files keeps no writer waiting.

-- name: known_files_begin
CREATE TEMP TABLE IF NOT EXISTS new_files (
    signature TEXT, member TEXT, sha256 TEXT, PRIMARY KEY (signature, member)) WITHOUT ROWID;
-- With a plain UNION, each lookup would read both tables whole.
CREATE TEMP VIEW IF NOT EXISTS all_files AS
SELECT * FROM new_files UNION ALL SELECT * FROM known_files;

-- name: known_files_keep
INSERT OR REPLACE INTO known_files SELECT * FROM new_files;
DELETE FROM new_files;

-- name: remember_file
INSERT OR REPLACE INTO new_files VALUES (:signature, :member, :sha256);

-- name: known_file
SELECT sha256 FROM all_files WHERE signature = :signature AND member = :member;

-- name: known_members
SELECT DISTINCT member, sha256 FROM all_files WHERE signature = :signature AND member NOT IN ('', '/');
