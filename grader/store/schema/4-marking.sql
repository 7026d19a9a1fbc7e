-- Marking by a rubric, comments on lines, shares of the class, and appeals. All are decisions.
-- The raise_id of an answer is its appeal.

-- Of a mark. `detail` then has what its items said at the time.
ALTER TABLE decisions ADD items TEXT NOT NULL DEFAULT ''; -- their names, with commas between
ALTER TABLE decisions ADD by_items INTEGER NOT NULL DEFAULT 0; -- 1 unless staff typed its points

-- Of a comment, whose `subject` is the file and whose `detail` is the line's text.
ALTER TABLE decisions ADD line INTEGER;

CREATE INDEX decisions_undoing ON decisions (undoes) WHERE undoes IS NOT NULL;
CREATE INDEX decisions_replying ON decisions (raise_id) WHERE raise_id IS NOT NULL;

-- The rest is derived, as is the key appeal_days of settings.

ALTER TABLE scores ADD due_at INTEGER; -- the student's own deadline
ALTER TABLE scores ADD marker TEXT NOT NULL DEFAULT ''; -- whose share their entrant is in
-- How many criteria they lack points for; NULL if they are excused, or have no attempt that counts.
ALTER TABLE scores ADD unmarked INTEGER;

-- What a standing mark with items gives and says by today's rubric; otherwise NULL.
ALTER TABLE score_decisions ADD given REAL;
ALTER TABLE score_decisions ADD text TEXT;

CREATE TABLE criteria (
    label TEXT PRIMARY KEY COLLATE NOCASE,
    position INTEGER NOT NULL,
    most REAL NOT NULL,
    start REAL NOT NULL, -- before any item
    about TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE rubric_items (
    label TEXT NOT NULL COLLATE NOCASE,
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    points REAL NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (label, position)
) WITHOUT ROWID;

DROP VIEW marks;
CREATE VIEW marks AS
SELECT id, m.student_id, subject AS label,
       iif(unit = 'points', coalesce(given, amount), points) AS points,
       coalesce(text, reason) AS comment, decided_by, decided_at, coalesce(given, amount) AS amount,
       unit, items
FROM score_decisions m JOIN decisions ON id = decision_id WHERE is_mark ORDER BY id;

-- Students may read these once the grades are released.
CREATE VIEW line_comments AS
SELECT d.id, own.student_id, submission_id, subject AS path, line, detail AS code, reason AS comment,
       decided_by, decided_at
FROM score_decisions own JOIN decisions d ON d.id = decision_id
WHERE action = 'comment' AND NOT EXISTS (SELECT 1 FROM decisions WHERE undoes = d.id);

CREATE VIEW appeals AS
SELECT d.id, own.student_id, d.decided_at AS opened_at, d.reason AS text, a.reason AS answer,
       a.decided_by AS answered_by, a.decided_at AS answered_at
FROM score_decisions own JOIN decisions d ON d.id = decision_id
LEFT JOIN decisions a ON a.id = (SELECT max(id) FROM decisions WHERE raise_id = d.id)
WHERE d.action = 'appeal';

-- Marks that were given before the attempt that counts, or a report, came to the server. Other
-- uploads have their times from other clocks, or none.
CREATE VIEW outdated_marks AS
SELECT own.student_id, c.label
FROM score_decisions own CROSS JOIN decisions d ON d.id = decision_id
CROSS JOIN criteria c ON c.label = subject
WHERE is_mark AND action = 'mark' AND decided_at < (
    SELECT max(s.submitted_at) FROM receipts r CROSS JOIN submissions s ON s.id = r.submission_id
    WHERE r.submission_id IN (
        SELECT original_id FROM scores sc CROSS JOIN score_attempts a USING (student_id)
        WHERE sc.student_id = own.student_id AND a.number = sc.attempt
        UNION ALL
        SELECT submission_id FROM score_documents WHERE student_id = own.student_id));

-- A row for each student or team that has work to mark.
CREATE VIEW marking AS
SELECT entrant, marker,
       max(unmarked + (SELECT count(*) FROM outdated_marks WHERE student_id = s.id)) AS unmarked
FROM students s JOIN scores ON student_id = id
WHERE unmarked IS NOT NULL GROUP BY entrant;
