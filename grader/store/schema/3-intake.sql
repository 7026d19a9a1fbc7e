-- Format 3: uploads from more platforms, typed texts and reports, and files that may hide work.

-- Only by making the table anew can its CHECK on `platform` go. 2-facts.sql describes the rest.
CREATE TEMP TABLE submissions_2 AS SELECT * FROM submissions;
DROP TABLE submissions;
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY,
    sha256 TEXT NOT NULL,
    file_name TEXT NOT NULL,
    origin TEXT NOT NULL DEFAULT '',
    platform TEXT NOT NULL DEFAULT '', -- canvas, moodle, blackboard, github, gradescope, or ''
    sender TEXT NOT NULL DEFAULT '',
    sender_name TEXT NOT NULL DEFAULT '',
    patch_of INTEGER REFERENCES submissions,
    is_document INTEGER NOT NULL DEFAULT 0,
    commit_id TEXT NOT NULL DEFAULT '',
    submitted_at INTEGER,
    serial INTEGER,
    arrival INTEGER NOT NULL DEFAULT 0,
    dropped_ns INTEGER NOT NULL DEFAULT 0,
    marked_late INTEGER NOT NULL DEFAULT 0,
    seen_ns INTEGER NOT NULL DEFAULT 0,
    trouble TEXT NOT NULL DEFAULT '',
    is_void INTEGER NOT NULL DEFAULT 0,
    is_typed INTEGER NOT NULL DEFAULT 0, -- a text or a link that was typed into a form; no attempt
    has_report INTEGER NOT NULL DEFAULT 0, -- a whole PDF, or loose files with one among them
    place TEXT NOT NULL DEFAULT '' -- the SUBMISSIONS in which it was last seen
);
INSERT INTO submissions SELECT *, 0, 0, '' FROM submissions_2;
DROP TABLE submissions_2;
CREATE INDEX submissions_by_content ON submissions (sha256);
CREATE INDEX submissions_by_sender ON submissions (sender);

-- The subjects of scan_notes that may hold the work of somebody who seems to have none. Each stays
-- until its place is scanned again, or another place with some of the same uploads.
CREATE TABLE unseen_work (
    place TEXT NOT NULL,
    subject TEXT NOT NULL,
    is_unread INTEGER NOT NULL, -- or else its name is nobody's
    detail TEXT NOT NULL DEFAULT '',
    arrival INTEGER NOT NULL DEFAULT 1, -- of the scan that first met it
    PRIMARY KEY (place, subject)
) WITHOUT ROWID;
INSERT OR IGNORE INTO unseen_work SELECT '', subject, 1, detail, 1 FROM scan_notes WHERE kind = 'unread';
