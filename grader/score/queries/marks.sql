-- name: marks_start
CREATE TEMP TABLE IF NOT EXISTS marks_read (
    student_id TEXT, label TEXT COLLATE NOCASE, line INTEGER, PRIMARY KEY (student_id, label));
DELETE FROM marks_read;

-- name: marks_first_line
INSERT OR IGNORE INTO marks_read VALUES (?1, ?2, ?3);
SELECT line FROM marks_read WHERE student_id = ?1 AND label = ?2;

-- name: marks_known
SELECT count(*) FROM marks
WHERE student_id = ?1 AND label = ?2 AND points IS ?3 AND comment = ?4;

-- name: marks_count
SELECT count(*) FROM marks_read;
