-- What a scan learns waits in a temporary table, so that copying files keeps no writer waiting.

-- name: known_files_begin
CREATE TEMP TABLE IF NOT EXISTS new_files (
    signature TEXT, member TEXT, sha256 TEXT, PRIMARY KEY (signature, member)) WITHOUT ROWID;
-- With a plain UNION, each lookup would read both tables whole.
CREATE TEMP VIEW IF NOT EXISTS all_files AS
SELECT * FROM new_files UNION ALL SELECT * FROM known_files;
-- The member '.' says that a copy in uploads/ was whole. A disk may spoil it and leave no sign.
DELETE FROM known_files
WHERE member = '.' AND sha256 IN (SELECT sha256 FROM submissions WHERE trouble <> '');

-- name: known_files_keep
INSERT OR REPLACE INTO known_files SELECT * FROM new_files;
DELETE FROM new_files;

-- name: remember_file
INSERT OR REPLACE INTO new_files VALUES (:signature, :member, :sha256);

-- name: known_file
SELECT sha256 FROM all_files WHERE signature = :signature AND member = :member;

-- name: known_members
SELECT DISTINCT member, sha256 FROM all_files WHERE signature = :signature AND member NOT IN ('', '/');

-- name: has_bundle
SELECT EXISTS (SELECT 1 FROM submissions WHERE (platform, sender, file_name) = (:platform, :sender, :file_name));

-- name: known_archive
SELECT is_document, has_report FROM submissions WHERE (sha256, file_name) = (:sha256, :file_name);

-- name: has_sent_code
SELECT EXISTS (SELECT 1 FROM submissions WHERE sender = :sender AND NOT is_document);
