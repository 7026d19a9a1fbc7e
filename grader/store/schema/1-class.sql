-- Who is in the class and what they handed in.

CREATE TABLE students (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    pseudonym TEXT NOT NULL UNIQUE
) WITHOUT ROWID;

-- Every attempt is kept.
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY,
    student_id TEXT NOT NULL REFERENCES students,
    file_name TEXT NOT NULL, -- as it was handed in
    sha256 TEXT NOT NULL, -- the copy is uploads/SHA256 beside the database
    submitted_at INTEGER, -- NULL if neither the platform nor a TA has said
    trouble TEXT NOT NULL DEFAULT '' -- the machine's fault that last left it pending
);
