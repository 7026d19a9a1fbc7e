-- Format 4: what the server receives, its queue, and what students see before the release.

-- An upload that came through the server. It is a row of `submissions` like any other.
CREATE TABLE receipts (
    id INTEGER PRIMARY KEY,
    submission_id INTEGER NOT NULL UNIQUE REFERENCES submissions,
    bytes INTEGER NOT NULL,
    is_scored INTEGER NOT NULL DEFAULT 0 -- the derived tables are known to have it
);
CREATE INDEX receipts_unscored ON receipts (submission_id) WHERE NOT is_scored;

-- A row for each upload's practice run: a judging on the public cases, which no grade depends on.
CREATE TABLE queue (
    receipt_id INTEGER PRIMARY KEY REFERENCES receipts,
    token TEXT NOT NULL UNIQUE, -- of the run, so that a result which arrives twice counts once
    entrant TEXT NOT NULL, -- at the time of the upload
    turn INTEGER NOT NULL, -- the lowest is next; an upload inherits that of the one it replaces
    state TEXT NOT NULL CHECK (state IN ('waiting', 'running', 'done', 'replaced', 'failed')),
    is_timing INTEGER NOT NULL DEFAULT 0, -- it has its verdicts, and `state` is that of its timing
    troubles INTEGER NOT NULL DEFAULT 0, -- how often the machine has failed it
    not_before INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX queue_by_state ON queue (state, is_timing, turn);
CREATE INDEX queue_by_entrant ON queue (entrant, state);

-- These three are like runs, verdicts and evidence. Students may read all of them.
CREATE TABLE practice_runs (
    receipt_id INTEGER PRIMARY KEY REFERENCES receipts,
    gpu TEXT NOT NULL,
    toolkit TEXT NOT NULL,
    flags TEXT NOT NULL,
    backend TEXT NOT NULL,
    status TEXT NOT NULL,
    detail TEXT NOT NULL,
    build_log TEXT NOT NULL,
    finished_at INTEGER NOT NULL
);

CREATE TABLE practice_verdicts (
    receipt_id INTEGER NOT NULL REFERENCES practice_runs,
    problem TEXT NOT NULL,
    case_name TEXT NOT NULL,
    verdict TEXT NOT NULL,
    detail TEXT NOT NULL,
    warning TEXT NOT NULL,
    output TEXT NOT NULL,
    unranked TEXT NOT NULL,
    median_ms REAL, -- on secret data
    PRIMARY KEY (receipt_id, problem, case_name)
) WITHOUT ROWID;

CREATE TABLE practice_evidence (
    receipt_id INTEGER NOT NULL REFERENCES practice_runs,
    problem TEXT NOT NULL,
    rule TEXT NOT NULL,
    severity TEXT NOT NULL,
    detail TEXT NOT NULL,
    PRIMARY KEY (receipt_id, problem, rule)
) WITHOUT ROWID;

-- Each sender's latest time in each case, for the practice board.
CREATE TABLE practice_times (
    problem TEXT NOT NULL,
    case_name TEXT NOT NULL,
    sender TEXT NOT NULL,
    receipt_id INTEGER NOT NULL REFERENCES practice_runs,
    setting TEXT NOT NULL, -- the case's version and the testbed; only equal ones are compared
    median_ms REAL NOT NULL,
    PRIMARY KEY (problem, case_name, sender)
) WITHOUT ROWID;

-- Whose each receipt is: every member's of the team. Until it has been scored that goes by its
-- sender, and `attempt` is NULL, as it stays for a report.
CREATE VIEW student_receipts AS
SELECT student_id, r.id AS receipt_id, number AS attempt
FROM score_attempts CROSS JOIN receipts r ON r.submission_id = original_id
UNION ALL
SELECT student_id, r.id, NULL FROM score_documents CROSS JOIN receipts r USING (submission_id)
UNION ALL
SELECT mate.id, r.id, NULL
FROM students mate CROSS JOIN receipts r INDEXED BY receipts_unscored
CROSS JOIN submissions s ON s.id = r.submission_id
CROSS JOIN students sender ON sender.id = s.sender AND sender.entrant = mate.entrant
WHERE NOT r.is_scored
  AND s.id NOT IN (SELECT original_id FROM score_attempts WHERE student_id = mate.id)
  AND s.id NOT IN (SELECT submission_id FROM score_documents WHERE student_id = mate.id);

-- What the server last read in assignment.ini. It has one row, so that a mistake in that file
-- stops no upload.
CREATE TABLE upload_rules (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    per_day INTEGER NOT NULL,
    mib INTEGER NOT NULL,
    opens_at INTEGER NOT NULL,
    attempt TEXT NOT NULL,
    grace_minutes INTEGER NOT NULL,
    max_late_days INTEGER NOT NULL,
    priced_rules TEXT NOT NULL -- those of [deductions] that cost something, each between spaces
);

-- The last two are filled only in server.db, which has this format too.
CREATE TABLE links (
    token TEXT PRIMARY KEY,
    is_staff INTEGER NOT NULL,
    person TEXT NOT NULL,
    made_at INTEGER NOT NULL,
    revoked_at INTEGER
) WITHOUT ROWID;
CREATE UNIQUE INDEX links_in_force ON links (is_staff, person) WHERE revoked_at IS NULL;

CREATE TABLE served (
    position INTEGER PRIMARY KEY,
    assignment TEXT NOT NULL,
    results TEXT NOT NULL
);
