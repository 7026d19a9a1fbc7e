-- Who is in the class and what they handed in.

-- When a roster says who a platform's number is, two students become one. The query merge_students
-- must know every table that refers to them and is not derived.
CREATE TABLE students (
    id TEXT PRIMARY KEY, -- safe as a file name
    name TEXT NOT NULL,
    pseudonym TEXT NOT NULL UNIQUE,
    on_roster INTEGER NOT NULL DEFAULT 0, -- 0 for all until there is a roster
    platform TEXT NOT NULL DEFAULT '' CHECK (platform IN ('', 'canvas', 'moodle', 'blackboard')),
    -- Canvas's column ID, the number in Moodle's Identifier, or Blackboard's user name.
    platform_id TEXT NOT NULL DEFAULT '',
    roster_time INTEGER -- when the roster says that they last handed something in
) WITHOUT ROWID;
CREATE INDEX students_by_platform ON students (platform, platform_id);

-- Other spellings by which the roster's students are recognised in file names.
CREATE TABLE aliases (
    kind TEXT NOT NULL CHECK (kind IN ('id', 'name')),
    key TEXT NOT NULL,
    student_id TEXT NOT NULL REFERENCES students ON DELETE CASCADE,
    PRIMARY KEY (kind, key, student_id)
) WITHOUT ROWID;
CREATE INDEX aliases_by_student ON aliases (student_id);

-- Every attempt is kept.
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY,
    student_id TEXT NOT NULL REFERENCES students,
    file_name TEXT NOT NULL, -- as it was handed in; a folder's ends with a slash
    sha256 TEXT NOT NULL, -- the copy is uploads/SHA256 beside the database
    submitted_at INTEGER, -- NULL if neither the platform nor a TA has said
    trouble TEXT NOT NULL DEFAULT '', -- the machine's fault that last left it pending

    attempt INTEGER NOT NULL DEFAULT 0, -- 1 for the student's first; the highest is the latest
    time_source TEXT NOT NULL DEFAULT '' CHECK (time_source IN ('', 'platform', 'roster', 'staff')),
    marked_late INTEGER NOT NULL DEFAULT 0, -- Canvas says that it is late, but not by how much
    patch_of INTEGER REFERENCES submissions, -- staff's mended copy of that attempt
    origin TEXT NOT NULL DEFAULT '', -- where in SUBMISSIONS it was found
    commit_id TEXT NOT NULL DEFAULT '', -- of a repository that `cugrade fetch` cloned

    -- What `attempt` is worked out from, besides submitted_at.
    serial INTEGER, -- the platform's own order: Canvas's attachment id, Blackboard's time
    arrival INTEGER NOT NULL DEFAULT 0, -- rises with each look at SUBMISSIONS that finds news
    dropped_ns INTEGER NOT NULL DEFAULT 0 -- the date of the file in the drop folder
);
CREATE INDEX submissions_by_student ON submissions (student_id, attempt);
CREATE INDEX submissions_by_origin ON submissions (origin);

-- What the latest look at SUBMISSIONS has to tell staff.
CREATE TABLE intake_notes (
    kind TEXT NOT NULL CHECK (kind IN ('skipped', 'doubled', 'returned', 'matched', 'time',
                                       'roster')),
    subject TEXT NOT NULL, -- a file or a student's id
    detail TEXT NOT NULL,
    PRIMARY KEY (kind, subject, detail)
) WITHOUT ROWID;

-- Spares reading a file again. The signature changes whenever the file does. A platform's zip has
-- a row for each file inside, and one for the member '/' if it was read to its end. Anything else
-- has one row, whose member is ''.
CREATE TABLE known_files (
    signature TEXT NOT NULL,
    member TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    PRIMARY KEY (signature, member)
) WITHOUT ROWID;
