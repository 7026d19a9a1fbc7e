-- What follows from the facts. gradebook/save.c writes all of it, and nothing else does. It also
-- writes the tables problems and score_lines, and these keys of settings: title, timing,
-- cases_version, zone and ranking_gpu. A team's rows are there for each of its students.

CREATE TABLE students (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    pseudonym TEXT NOT NULL, -- a team has one
    on_roster INTEGER NOT NULL, -- 0 for all until there is a roster
    platform TEXT NOT NULL,
    platform_id TEXT NOT NULL,
    team TEXT NOT NULL,
    entrant TEXT NOT NULL, -- the first id in the team, or the student's own
    own_upload_id INTEGER -- one that names this student, alone if any does
) WITHOUT ROWID;

CREATE TABLE scores (
    student_id TEXT PRIMARY KEY,
    revision INTEGER NOT NULL, -- changes with any of the student's rows, but not with `rank`
    status TEXT NOT NULL,
    detail TEXT NOT NULL,
    submission_id INTEGER, -- the attempt that counts
    run_id INTEGER,
    attempt INTEGER,
    file_name TEXT,
    submitted_at INTEGER,
    cases_version TEXT NOT NULL, -- that the run is scored on
    cases_passed INTEGER NOT NULL,
    cases_unchecked INTEGER NOT NULL,
    cases_total INTEGER NOT NULL,
    outdated INTEGER NOT NULL,
    provisional TEXT NOT NULL, -- why the total is not final, or ''
    excuse TEXT, -- NULL unless the student is excused
    late_days INTEGER NOT NULL,
    free_late_days INTEGER NOT NULL,
    late_budget INTEGER NOT NULL, -- the free days that earlier assignments had left
    base REAL,
    bonus REAL,
    deductions REAL,
    total REAL,
    rank INTEGER
) WITHOUT ROWID;

CREATE TABLE score_attempts (
    student_id TEXT NOT NULL,
    number INTEGER NOT NULL,
    original_id INTEGER NOT NULL,
    original_run_id INTEGER,
    submission_id INTEGER NOT NULL, -- the same, or its patched copy
    run_id INTEGER,
    file_name TEXT NOT NULL,
    origin TEXT NOT NULL,
    submitted_at INTEGER,
    time_source TEXT NOT NULL,
    due_at INTEGER,
    on_time INTEGER NOT NULL,
    preference INTEGER, -- NULL unless the policy needs it judged
    withdrawn INTEGER NOT NULL,
    PRIMARY KEY (student_id, number)
) WITHOUT ROWID;

CREATE TABLE score_runs (
    student_id TEXT NOT NULL,
    run_id INTEGER NOT NULL,
    attempt INTEGER NOT NULL,
    state TEXT NOT NULL, -- valid, proposed, lapsed or discarded
    PRIMARY KEY (student_id, run_id)
) WITHOUT ROWID;

CREATE TABLE score_problems (
    student_id TEXT NOT NULL,
    problem TEXT NOT NULL,
    passed INTEGER NOT NULL,
    failed INTEGER NOT NULL,
    unchecked INTEGER NOT NULL,
    withheld INTEGER NOT NULL,
    base REAL NOT NULL,
    bonus REAL NOT NULL,
    per_weight REAL NOT NULL, -- what a unit of a passed case's weight earns
    per_trivial_weight REAL NOT NULL,
    unranked TEXT NOT NULL, -- why none of its cases is ranked, or ''
    PRIMARY KEY (student_id, problem)
) WITHOUT ROWID;

CREATE TABLE case_ranks (
    student_id TEXT NOT NULL,
    problem TEXT NOT NULL,
    case_name TEXT NOT NULL,
    rank INTEGER,
    field INTEGER, -- how many were ranked
    bonus REAL NOT NULL,
    unranked TEXT NOT NULL, -- why this time cannot be compared with the class's, or ''
    PRIMARY KEY (student_id, problem, case_name)
) WITHOUT ROWID;

CREATE TABLE score_findings (
    student_id TEXT NOT NULL,
    attempt INTEGER NOT NULL, -- 0 if none has been judged
    problem TEXT NOT NULL,
    rule TEXT NOT NULL,
    severity TEXT NOT NULL,
    found_severity TEXT NOT NULL, -- before the rulings; '' if it rests on one alone
    detail TEXT NOT NULL,
    staff_detail TEXT NOT NULL,
    points REAL NOT NULL, -- what a deduction took
    ruling_id INTEGER,
    PRIMARY KEY (student_id, attempt, problem, rule)
) WITHOUT ROWID;

-- The decisions that concern each student.
CREATE TABLE score_decisions (
    student_id TEXT NOT NULL,
    decision_id INTEGER NOT NULL,
    is_mark INTEGER NOT NULL, -- an adjustment or a mark that stands
    points REAL, -- what that changed, if it is not given in points
    PRIMARY KEY (student_id, decision_id)
) WITHOUT ROWID;

-- What staff should know about the class as it is now. A 'warning' has no subject.
CREATE TABLE class_notes (
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    detail TEXT NOT NULL,
    PRIMARY KEY (kind, subject, detail)
) WITHOUT ROWID;
