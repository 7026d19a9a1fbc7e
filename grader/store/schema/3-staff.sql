-- Every file of a run's upload, but for what editors and builds leave behind. Staff only.
CREATE TABLE handed_in (
    run_id INTEGER NOT NULL REFERENCES runs,
    path TEXT NOT NULL,
    bytes INTEGER NOT NULL,
    text BLOB NOT NULL, -- of a note such as a README; otherwise empty
    document TEXT, -- the name of a PDF's copy in documents/ beside the database
    PRIMARY KEY (run_id, path)
);

-- What each decision that is open to staff would make of a total. It is derived, as are the
-- settings command_program, command_course and command_results: where the class was last scored.
CREATE TABLE score_previews (
    student_id TEXT NOT NULL,
    -- confirm, dismiss, accept, withdraw, missing; or accept_all, for the totals that would change
    action TEXT NOT NULL,
    problem TEXT NOT NULL, -- of the finding, as is the rule; otherwise ''
    rule TEXT NOT NULL,
    total REAL,
    attempt INTEGER, -- that would count
    moves_field INTEGER NOT NULL, -- 1 if classmates' bonus could change too
    PRIMARY KEY (student_id, action, problem, rule)
) WITHOUT ROWID;

-- The uploads that came beside each student's work and are no attempts, such as a report. Derived.
CREATE TABLE score_documents (
    student_id TEXT NOT NULL,
    submission_id INTEGER NOT NULL,
    PRIMARY KEY (student_id, submission_id)
) WITHOUT ROWID;
