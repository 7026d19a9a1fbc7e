-- What staff decided, and the scores that follow.

-- The log of all that staff did to grades. Rows are only ever added, and none refers to a run, so
-- every decision outlives a regrade.
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY,
    decided_at INTEGER NOT NULL,
    decided_by TEXT NOT NULL,
    action TEXT NOT NULL CHECK (action IN ('adjust', 'mark', 'excuse', 'unexcuse',
                                           'raise', 'confirm', 'dismiss', 'patch',
                                           'accept', 'discard', 'release', 'rerank')),
    student_id TEXT REFERENCES students ON UPDATE CASCADE, -- NULL for the whole class
    original_id INTEGER REFERENCES submissions, -- the attempt; NULL for whichever counts
    problem TEXT NOT NULL DEFAULT '',
    subject TEXT NOT NULL DEFAULT '', -- a finding's rule, or a mark's label
    severity TEXT NOT NULL DEFAULT '',
    detail TEXT NOT NULL DEFAULT '', -- what the finding said
    points REAL,
    reason TEXT NOT NULL DEFAULT '' -- the student may read it
);
CREATE INDEX decisions_by_student ON decisions (student_id, action);

-- Once grades are released, ranks stay as they were first given, until a TA reranks.
CREATE TABLE held_ranks (
    run_id INTEGER NOT NULL REFERENCES runs,
    problem TEXT NOT NULL,
    case_name TEXT NOT NULL,
    rank INTEGER NOT NULL,
    field INTEGER NOT NULL,
    PRIMARY KEY (run_id, problem, case_name)
) WITHOUT ROWID;

CREATE TABLE held_places (
    student_id TEXT PRIMARY KEY REFERENCES students ON UPDATE CASCADE ON DELETE CASCADE,
    total REAL NOT NULL, -- the place is kept for as long as this is the student's total
    rank INTEGER NOT NULL
) WITHOUT ROWID;

-- Everything below is derived: score_update empties and refills it. It also keeps these keys of
-- settings: cases_version, timing, attempt, zone, due_at, grace_s and ranking_gpu. The key released_at is
-- set by `cugrade release`.

CREATE TABLE extensions (
    student_id TEXT PRIMARY KEY COLLATE NOCASE,
    due_at INTEGER NOT NULL
) WITHOUT ROWID;

-- The keys of [deductions] that are no rule of cugrade's: the course's own, or mistyped.
CREATE TABLE own_rules (
    rule TEXT PRIMARY KEY COLLATE NOCASE,
    place TEXT NOT NULL -- FILE:LINE
) WITHOUT ROWID;

-- The judged attempts that could count: one a student, unless the best of them counts.
CREATE TABLE entries (
    submission_id INTEGER PRIMARY KEY,
    student_id TEXT NOT NULL,
    original_id INTEGER NOT NULL,
    number INTEGER NOT NULL,
    run_id INTEGER NOT NULL,
    late_days INTEGER NOT NULL DEFAULT 0,
    too_late INTEGER NOT NULL DEFAULT 0, -- past the last late day
    digest TEXT, -- of the sources
    -- The best attempt has most merit, then most times in ranked cases, then the least product of
    -- those times.
    merit REAL, -- base points less deductions
    times INTEGER,
    log_product REAL
);
CREATE INDEX entries_by_student ON entries (student_id);
CREATE INDEX entries_by_digest ON entries (digest, student_id);

CREATE TABLE entry_findings (
    student_id TEXT NOT NULL,
    submission_id INTEGER NOT NULL, -- 0 if the student has no judged attempt
    problem TEXT NOT NULL,
    rule TEXT NOT NULL,
    severity TEXT NOT NULL,
    detail TEXT NOT NULL,
    staff_detail TEXT NOT NULL DEFAULT '',
    ruling_id INTEGER, -- the newest decision about it
    dismissed INTEGER NOT NULL DEFAULT 0,
    points REAL NOT NULL DEFAULT 0, -- what a deduction took
    PRIMARY KEY (student_id, submission_id, problem, rule)
) WITHOUT ROWID;

CREATE TABLE entry_problems (
    submission_id INTEGER NOT NULL,
    problem TEXT NOT NULL,
    passed INTEGER NOT NULL,
    failed INTEGER NOT NULL,
    unchecked INTEGER NOT NULL,
    passed_weight REAL NOT NULL,
    checked_weight REAL NOT NULL,
    withheld INTEGER NOT NULL,
    base REAL NOT NULL,
    bonus REAL NOT NULL DEFAULT 0,
    per_weight REAL NOT NULL, -- what a unit of a passed case's weight earns
    per_trivial_weight REAL NOT NULL,
    unranked TEXT NOT NULL DEFAULT '', -- why none of its cases is ranked, or ''
    PRIMARY KEY (submission_id, problem)
) WITHOUT ROWID;

CREATE TABLE case_ranks (
    run_id INTEGER NOT NULL,
    problem TEXT NOT NULL,
    case_name TEXT NOT NULL,
    rank INTEGER NOT NULL,
    field INTEGER NOT NULL, -- how many were ranked
    bonus REAL NOT NULL,
    PRIMARY KEY (run_id, problem, case_name)
) WITHOUT ROWID;

CREATE TABLE scores (
    student_id TEXT PRIMARY KEY,
    submission_id INTEGER, -- the attempt that counts; NULL if there is none
    run_id INTEGER, -- NULL until it has been judged
    provisional TEXT NOT NULL DEFAULT '', -- why the total is not final, or ''
    base REAL,
    bonus REAL,
    deductions REAL,
    total REAL,
    rank INTEGER
) WITHOUT ROWID;

-- How each total comes about. A student's points here add up to it.
CREATE TABLE score_lines (
    student_id TEXT NOT NULL,
    position INTEGER NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('base', 'bonus', 'deduction', 'mark', 'note')),
    subject TEXT NOT NULL, -- a problem, a rule, a mark's label, or ''
    points REAL, -- negative if taken away; NULL for a note or a comment
    text TEXT NOT NULL,
    PRIMARY KEY (student_id, position)
) WITHOUT ROWID;
