-- Every message that was given to sendmail; docs/feedback.md. Its row is on the disk before sendmail
-- starts, so one that stays 'sending' may or may not have gone.
CREATE TABLE mails (
    id INTEGER PRIMARY KEY,
    student_id TEXT NOT NULL, -- as they were known then
    address TEXT NOT NULL COLLATE NOCASE,
    total REAL NOT NULL,
    provisional INTEGER NOT NULL,
    sent_by TEXT NOT NULL,
    sent_at INTEGER NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('sending', 'sent', 'refused')),
    detail TEXT NOT NULL DEFAULT '' -- what went wrong
);
CREATE INDEX mails_by_student ON mails (student_id);
CREATE INDEX mails_by_address ON mails (address);
