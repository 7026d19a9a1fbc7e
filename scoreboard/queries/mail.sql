-- name: mail_snapshot
CREATE TEMP TABLE addressees (
    student INTEGER PRIMARY KEY, email TEXT, address TEXT COLLATE NOCASE, last_mail INTEGER);
INSERT INTO addressees (student, email)
SELECT student, email FROM seen_students JOIN emails USING (student_id) WHERE NOT unknown;
CREATE INDEX temp.addressees_by_address ON addressees (address);

-- name: mail_addressees
SELECT student, email FROM addressees;

-- A message is the student's if it went to their id or to their address, since either may change.
-- name: mail_set_address
UPDATE addressees SET address = :address, last_mail = (
    SELECT max(id) FROM mails
    WHERE state <> 'refused' AND (address = :address OR student_id = (
        SELECT student_id FROM seen_students WHERE student = :student)))
WHERE student = :student;

-- name: mail_student
SELECT e.*, s.name, title, a.address, coalesce(last_mail, 0) AS last_mail, m.state,
       (m.total, m.provisional) <> (e.points, e.provisional) AS has_changed,
       (SELECT count(*) > 1 FROM addressees WHERE address = a.address) AS is_shared
FROM exported e JOIN seen_students s USING (student) JOIN addressees a USING (student)
CROSS JOIN seen_class LEFT JOIN mails m ON m.id = last_mail
WHERE student = :student;

-- Returns the row's id, or 0 if somebody has begun a message to them since :last_mail.
-- name: mail_claim
INSERT INTO mails (student_id, address, total, provisional, sent_by, sent_at, state)
SELECT :student_id, :address, :total, :provisional, :sent_by, strftime('%s'), 'sending'
WHERE NOT EXISTS (SELECT 1 FROM mails WHERE (student_id = :student_id OR address = :address)
                                        AND state <> 'refused' AND id > :last_mail);
SELECT iif(changes(), last_insert_rowid(), 0);

-- name: mail_settle
UPDATE mails SET state = :state, detail = :detail WHERE id = :id;

-- name: mail_record
SELECT *, datetime(sent_at, 'unixepoch') AS moment FROM mails ORDER BY id;
