-- Format 3: what else a roster says of a student.

ALTER TABLE roster_rows ADD COLUMN email TEXT NOT NULL DEFAULT '';
ALTER TABLE roster_rows ADD COLUMN alias TEXT NOT NULL DEFAULT ''; -- their user name at GitHub
CREATE INDEX roster_rows_by_student ON roster_rows (ltrim(student_id, '0') COLLATE NOCASE);

-- Each student's address as the latest roster that has one gives it, or ''. Canvas keeps it as the
-- login. An id that was spelt with other zeros or letter case counts unless it is somebody else's.
CREATE VIEW emails AS
SELECT s.id AS student_id, coalesce((
    SELECT iif(email <> '', email, login) FROM roster_rows r
    WHERE ltrim(r.student_id, '0') COLLATE NOCASE = ltrim(s.id, '0')
      AND (r.student_id = s.id OR r.student_id NOT IN (SELECT id FROM students))
      AND (email <> '' OR login LIKE '_%@_%')
    ORDER BY roster_id DESC, line LIMIT 1), '') AS email
FROM students s;
