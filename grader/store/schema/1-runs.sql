-- What was observed. Scores are derived from these facts, and never the other way round.
-- Moments are seconds since 1970, UTC.

-- Keys: assignment, title, and samples (1 if the class is the sample class).
CREATE TABLE settings (
    key TEXT PRIMARY KEY,
    value TEXT
) WITHOUT ROWID;

-- The assignment as it stands now.
CREATE TABLE problems (
    name TEXT PRIMARY KEY,
    position INTEGER NOT NULL,
    points REAL NOT NULL,
    bonus REAL NOT NULL
) WITHOUT ROWID;

CREATE TABLE cases (
    problem TEXT NOT NULL,
    name TEXT NOT NULL,
    position INTEGER NOT NULL,
    hidden INTEGER NOT NULL,
    timed INTEGER NOT NULL,
    ranked INTEGER NOT NULL,
    trivial INTEGER NOT NULL,
    weight REAL NOT NULL,
    shape TEXT NOT NULL, -- for staff only if the case is hidden
    PRIMARY KEY (problem, name)
) WITHOUT ROWID;

-- One judging of one submission. A regrade adds a run and keeps the earlier ones.
CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    token TEXT NOT NULL UNIQUE, -- random, so that a result which arrives twice counts once
    submission_id INTEGER REFERENCES submissions, -- NULL for the staff solution
    state TEXT NOT NULL CHECK (state IN ('accepted', 'proposed', 'discarded')),
    archive_sha256 TEXT NOT NULL,
    cases_version TEXT NOT NULL,
    flags TEXT NOT NULL,
    toolkit TEXT NOT NULL,
    backend TEXT NOT NULL CHECK (backend IN ('gpu', 'emulator')),
    gpu TEXT NOT NULL, -- the model; times from different models are never ranked together
    host TEXT NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('graded', 'build_failed', 'rejected')),
    detail TEXT NOT NULL, -- why it was rejected or did not build
    build_log TEXT NOT NULL,
    finished_at INTEGER NOT NULL
);
CREATE INDEX runs_by_submission ON runs (submission_id);

-- Every run has a row for every case of its version, if only to say not_built.
CREATE TABLE verdicts (
    run_id INTEGER NOT NULL REFERENCES runs,
    problem TEXT NOT NULL,
    case_name TEXT NOT NULL,
    verdict TEXT NOT NULL CHECK (verdict IN ('passed', 'wrong_answer', 'crashed', 'cuda_error',
                                             'timed_out', 'out_of_memory', 'not_built', 'needs_gpu')),
    -- If the case is hidden, these three are for staff only.
    detail TEXT NOT NULL,
    warning TEXT NOT NULL,
    output TEXT NOT NULL, -- what the runner printed
    -- Why a timed case that passed has no time. Students may read it.
    unranked TEXT NOT NULL,
    PRIMARY KEY (run_id, problem, case_name)
) WITHOUT ROWID;

-- Each timed call. A round is one fresh process.
CREATE TABLE samples (
    run_id INTEGER NOT NULL REFERENCES runs,
    problem TEXT NOT NULL,
    case_name TEXT NOT NULL,
    round INTEGER NOT NULL,
    call INTEGER NOT NULL,
    ms REAL NOT NULL,
    steady INTEGER NOT NULL DEFAULT 1, -- 0 if the control drifted around this round
    PRIMARY KEY (run_id, problem, case_name, round, call)
) WITHOUT ROWID;

-- The samples summed up by score/rank.h.
CREATE TABLE timings (
    run_id INTEGER NOT NULL REFERENCES runs,
    problem TEXT NOT NULL,
    case_name TEXT NOT NULL,
    median_ms REAL NOT NULL,
    low_ms REAL NOT NULL,
    high_ms REAL NOT NULL,
    rounds INTEGER NOT NULL, -- steady ones; if there is none, the others stand in for now
    PRIMARY KEY (run_id, problem, case_name)
) WITHOUT ROWID;

-- Where the time of one further, traced call went.
CREATE TABLE profiles (
    run_id INTEGER NOT NULL REFERENCES runs,
    problem TEXT NOT NULL,
    case_name TEXT NOT NULL,
    kernel_ms REAL NOT NULL,
    copy_ms REAL NOT NULL,
    allocation_ms REAL NOT NULL,
    host_ms REAL NOT NULL,
    launches INTEGER NOT NULL,
    PRIMARY KEY (run_id, problem, case_name)
) WITHOUT ROWID;

-- Of a case that is timed in batches: its times are those of its whole work at the measured rate,
-- and a time multiplied by per_ms gives the figure that the problem calls `name`, in cycles.
CREATE TABLE measures (
    run_id INTEGER NOT NULL REFERENCES runs,
    problem TEXT NOT NULL,
    case_name TEXT NOT NULL,
    name TEXT NOT NULL,
    per_ms REAL NOT NULL,
    PRIMARY KEY (run_id, problem, case_name)
) WITHOUT ROWID;

-- How long a problem's plain CPU code takes over a case. Only the staff solution's runs have them.
CREATE TABLE baselines (
    run_id INTEGER NOT NULL REFERENCES runs,
    problem TEXT NOT NULL,
    case_name TEXT NOT NULL,
    one_ms REAL NOT NULL,
    all_ms REAL NOT NULL,
    threads INTEGER NOT NULL,
    estimated INTEGER NOT NULL, -- 1 if a part of the work stood for the whole
    PRIMARY KEY (run_id, problem, case_name)
) WITHOUT ROWID;

-- What a problem had to say about a call of a public case. Students may read it.
CREATE TABLE remarks (
    run_id INTEGER NOT NULL REFERENCES runs,
    problem TEXT NOT NULL,
    case_name TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (run_id, problem, case_name)
) WITHOUT ROWID;

-- What the audits and the look at the archive found. Students may read the detail.
CREATE TABLE evidence (
    run_id INTEGER NOT NULL REFERENCES runs,
    problem TEXT NOT NULL, -- '' for the whole submission
    rule TEXT NOT NULL,
    severity TEXT NOT NULL CHECK (severity IN ('violation', 'review', 'deduction')),
    detail TEXT NOT NULL,
    PRIMARY KEY (run_id, problem, rule)
) WITHOUT ROWID;

-- The source files that were compiled, as they came: not necessarily UTF-8.
CREATE TABLE sources (
    run_id INTEGER NOT NULL REFERENCES runs,
    path TEXT NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (run_id, path)
);

-- The case on which a run of the staff solution serves as the control.
CREATE TABLE control_cases (
    run_id INTEGER PRIMARY KEY REFERENCES runs,
    problem TEXT NOT NULL,
    case_name TEXT NOT NULL,
    usual_ms REAL NOT NULL
);

-- Each time that the staff solution was timed as a control.
CREATE TABLE controls (
    measured_at INTEGER NOT NULL,
    host TEXT NOT NULL,
    gpu TEXT NOT NULL,
    drift REAL NOT NULL -- its time over its usual time, less 1
);

-- Where the grader's own time went. Timing a run further adds rows.
CREATE TABLE costs (
    run_id INTEGER NOT NULL REFERENCES runs,
    first_round INTEGER NOT NULL,
    phase TEXT NOT NULL,
    ms REAL NOT NULL,
    PRIMARY KEY (run_id, first_round, phase)
) WITHOUT ROWID;

-- The staff solution's latest run on each model of GPU.
CREATE VIEW staff_runs AS
SELECT gpu, max(id) AS run_id FROM runs WHERE submission_id IS NULL GROUP BY gpu;
