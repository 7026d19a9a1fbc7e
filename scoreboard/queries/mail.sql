-- name: mail_snapshot
CREATE TEMP TABLE addressees (
    student INTEGER PRIMARY KEY, student_id TEXT UNIQUE, email TEXT, address TEXT COLLATE NOCASE);
INSERT INTO addressees (student, student_id, email)
SELECT student, student_id, email FROM seen_students JOIN emails USING (student_id)
WHERE NOT unknown;
CREATE INDEX temp.addressees_by_address ON addressees (address);

-- name: mail_addressees
SELECT student, email FROM addressees;

-- name: mail_set_address
UPDATE addressees SET address = :address WHERE student = :student;

-- With the student's last message. Since an id may be corrected, that may be one to their address,
-- unless it had a classmate's grade.
-- name: mail_student
SELECT e.*, s.name, title, unknown, a.address, m.state,
       (m.total, m.provisional) <> (e.points, e.provisional) AS has_changed,
       m.address <> a.address AS has_moved,
       (SELECT count(*) > 1 FROM addressees WHERE address = a.address) AS is_shared,
       (SELECT coalesce(max(id), 0) FROM mails) AS newest_mail
FROM exported e JOIN seen_students s USING (student) CROSS JOIN seen_class
LEFT JOIN addressees a USING (student)
LEFT JOIN mails m ON m.id = (
    SELECT max(id) FROM mails
    WHERE state <> 'refused' AND (student_id = e.student_id OR
          address = a.address AND student_id NOT IN (SELECT student_id FROM addressees)))
WHERE student = :student;

-- Returns the row's id, or 0 if somebody has begun a message to them since :newest_mail.
-- name: mail_claim
INSERT INTO mails (student_id, address, total, provisional, sent_by, sent_at, state)
SELECT :student_id, :address, :total, :provisional, :sent_by, strftime('%s'), 'sending'
WHERE NOT EXISTS (SELECT 1 FROM mails WHERE (student_id = :student_id OR address = :address)
                                        AND state <> 'refused' AND id > :newest_mail);
SELECT iif(changes(), last_insert_rowid(), 0);

-- name: mail_settle
UPDATE mails SET state = :state, detail = :detail WHERE id = :id;

-- name: mail_record
SELECT *, datetime(sent_at, 'unixepoch') AS moment FROM mails ORDER BY id;
