-- The facts that grades are worked out from, besides the runs of 1-runs.sql. None of them says who
-- is who, or what counts: that is derived afresh each time. Moments are seconds since 1970, UTC.

-- `arrival` numbers the commands that brought an upload or a roster.

-- Every roster that was loaded. The newest says who is in the class.
CREATE TABLE rosters (
    id INTEGER PRIMARY KEY,
    arrival INTEGER NOT NULL,
    digest TEXT NOT NULL, -- of its rows
    zone TEXT NOT NULL, -- in which its times were read
    has_teams INTEGER NOT NULL
);

CREATE TABLE roster_rows (
    roster_id INTEGER NOT NULL REFERENCES rosters,
    line INTEGER NOT NULL,
    student_id TEXT NOT NULL, -- safe as a file name
    name TEXT NOT NULL,
    login TEXT NOT NULL DEFAULT '',
    platform TEXT NOT NULL DEFAULT '',
    -- Canvas's column ID, the number in Moodle's Identifier, or Blackboard's user name.
    platform_id TEXT NOT NULL DEFAULT '',
    team TEXT NOT NULL DEFAULT '',
    submitted_at INTEGER,
    PRIMARY KEY (roster_id, line)
) WITHOUT ROWID;

-- Every upload, and every copy that staff patched.
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY,
    sha256 TEXT NOT NULL, -- the copy is uploads/SHA256; '' if the file could not be read
    file_name TEXT NOT NULL, -- as it was handed in; a folder's ends with a slash
    origin TEXT NOT NULL DEFAULT '', -- where in SUBMISSIONS it was found

    -- Who sent it, as far as the name tells without a roster.
    platform TEXT NOT NULL DEFAULT '' CHECK (platform IN ('', 'canvas', 'moodle', 'blackboard')),
    sender TEXT NOT NULL DEFAULT '',
    sender_name TEXT NOT NULL DEFAULT '',

    patch_of INTEGER REFERENCES submissions,
    is_document INTEGER NOT NULL DEFAULT 0, -- it counts only if its entrant has nothing else
    commit_id TEXT NOT NULL DEFAULT '', -- of a repository that `cugrade fetch` cloned
    submitted_at INTEGER, -- if its own name tells
    serial INTEGER, -- the platform's own order: Canvas's attachment id, Blackboard's time
    arrival INTEGER NOT NULL DEFAULT 0,
    dropped_ns INTEGER NOT NULL DEFAULT 0, -- the date of its file

    -- These four are the latest word, and are overwritten.
    marked_late INTEGER NOT NULL DEFAULT 0, -- Canvas says that it is late, but not by how much
    seen_ns INTEGER NOT NULL DEFAULT 0, -- the date that its file had when last seen
    trouble TEXT NOT NULL DEFAULT '', -- the fault that last left it pending
    is_void INTEGER NOT NULL DEFAULT 0 -- it could not be read, and a later look could read it
);
CREATE INDEX submissions_by_content ON submissions (sha256);

-- The later names of an upload whose file was renamed.
CREATE TABLE renames (
    id INTEGER PRIMARY KEY,
    submission_id INTEGER NOT NULL REFERENCES submissions,
    file_name TEXT NOT NULL,
    origin TEXT NOT NULL,
    platform TEXT NOT NULL,
    sender TEXT NOT NULL,
    sender_name TEXT NOT NULL,
    file_ns INTEGER NOT NULL -- the file's date at the time
);
CREATE INDEX renames_by_submission ON renames (submission_id);

-- What the latest look at SUBMISSIONS has to tell staff.
CREATE TABLE scan_notes (
    kind TEXT NOT NULL,
    subject TEXT NOT NULL, -- a file or a student's id
    detail TEXT NOT NULL,
    PRIMARY KEY (kind, subject, detail)
) WITHOUT ROWID;

-- The cases of every version that has been seen. Weight and `trivial` are policy, and so are
-- today's for any case that still has its name.
CREATE TABLE case_versions (
    cases_version TEXT NOT NULL,
    problem TEXT NOT NULL,
    name TEXT NOT NULL,
    position INTEGER NOT NULL,
    version TEXT NOT NULL, -- of this case alone
    hidden INTEGER NOT NULL,
    timed INTEGER NOT NULL,
    ranked INTEGER NOT NULL,
    gpu_only INTEGER NOT NULL,
    trivial INTEGER NOT NULL,
    weight REAL NOT NULL,
    shape TEXT NOT NULL, -- for staff only if the case is hidden
    PRIMARY KEY (cases_version, problem, name)
) WITHOUT ROWID;

-- A row whenever `make grade` meets other cases or another testbed than the time before.
CREATE TABLE gradings (
    id INTEGER PRIMARY KEY,
    cases_version TEXT NOT NULL,
    gpu TEXT NOT NULL,
    toolkit TEXT NOT NULL,
    flags TEXT NOT NULL
);

-- A run's `state` no longer changes: 'proposed' says that it comes from a regrade.
ALTER TABLE runs ADD judged_for TEXT NOT NULL DEFAULT ''; -- an id, where cases differ by student
-- 1 until a `make grade` has come to its end, since its times may get more rounds until then.
ALTER TABLE runs ADD is_open INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD source_digest TEXT; -- NULL until scoring has seen the run

-- Scoring reads these, and takes every other case of the run's version to have passed.
CREATE INDEX verdicts_not_passed ON verdicts (run_id, verdict) WHERE verdict <> 'passed';
CREATE INDEX verdicts_unranked ON verdicts (run_id) WHERE unranked <> '';

-- The log of all that staff did. Rows are only ever added.
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY,
    decided_at INTEGER NOT NULL,
    decided_by TEXT NOT NULL,
    action TEXT NOT NULL, -- gradebook/decision.h lists them

    -- The student as they were known then, which is enough to find them under a later id.
    student_id TEXT, -- NULL for the whole class
    platform TEXT NOT NULL DEFAULT '',
    platform_id TEXT NOT NULL DEFAULT '',
    on_roster INTEGER NOT NULL DEFAULT 0,
    own_upload_id INTEGER REFERENCES submissions,

    -- The attempt; NULL for whichever counts. Of a raised finding, the team's that counted then.
    submission_id INTEGER REFERENCES submissions,
    undoes INTEGER REFERENCES decisions,
    raise_id INTEGER REFERENCES decisions, -- of a ruling on a raised finding
    problem TEXT NOT NULL DEFAULT '',
    subject TEXT NOT NULL DEFAULT '', -- such as a finding's rule, or a mark's label
    severity TEXT NOT NULL DEFAULT '',
    detail TEXT NOT NULL DEFAULT '', -- what the finding said
    amount REAL,
    unit TEXT NOT NULL DEFAULT 'points' CHECK (unit IN ('points', 'percent', 'factor')),
    moment INTEGER,
    reason TEXT NOT NULL DEFAULT '' -- the student may read it
);

-- The runs that a decision accepted or discarded.
CREATE TABLE settlements (
    run_id INTEGER PRIMARY KEY REFERENCES runs,
    decision_id INTEGER NOT NULL REFERENCES decisions
);

-- How things stood at the release. There is one at most.
CREATE TABLE releases (
    decision_id INTEGER PRIMARY KEY REFERENCES decisions,
    cases_version TEXT NOT NULL,
    last_run_id INTEGER NOT NULL,
    last_grading_id INTEGER NOT NULL,
    last_decision_id INTEGER NOT NULL,
    unchecked_left_out INTEGER NOT NULL DEFAULT 0 -- of the points, as in a release of format 1
);

-- The ranks as they were first given after the release, or after a rerank: that decision.
CREATE TABLE held_ranks (
    id INTEGER PRIMARY KEY,
    decision_id INTEGER NOT NULL REFERENCES decisions,
    run_id INTEGER NOT NULL REFERENCES runs,
    problem TEXT NOT NULL,
    case_name TEXT NOT NULL,
    rank INTEGER NOT NULL,
    field INTEGER NOT NULL,
    is_later INTEGER NOT NULL DEFAULT 0 -- than the ranks that the decision gave the class
);

CREATE TABLE held_places (
    decision_id INTEGER NOT NULL REFERENCES decisions,
    run_id INTEGER NOT NULL REFERENCES runs,
    total REAL NOT NULL,
    rank INTEGER NOT NULL,
    PRIMARY KEY (decision_id, run_id, total)
) WITHOUT ROWID;

-- Each is drawn for a student, who is known as in `decisions`.
CREATE TABLE pseudonyms (
    id INTEGER PRIMARY KEY,
    pseudonym TEXT NOT NULL UNIQUE,
    student_id TEXT NOT NULL,
    platform TEXT NOT NULL DEFAULT '',
    platform_id TEXT NOT NULL DEFAULT '',
    on_roster INTEGER NOT NULL DEFAULT 0,
    own_upload_id INTEGER REFERENCES submissions
);
