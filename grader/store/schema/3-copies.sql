-- The comparison of sources; docs/copies.md.

-- Code from outside the class, which staff supplied. An id is never used again.
CREATE TABLE known_solutions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    collection TEXT NOT NULL, -- the path that staff named
    name TEXT NOT NULL,
    is_allowed INTEGER NOT NULL, -- students may use it, so it is left out like the starter
    added_by TEXT NOT NULL,
    added_at INTEGER NOT NULL
);

CREATE TABLE known_sources (
    known_id INTEGER NOT NULL REFERENCES known_solutions,
    path TEXT NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (known_id, path)
);

-- These two are derived, by gradebook/copies.c. The setting `compared` says from what.
CREATE TABLE pair_sides (
    page TEXT NOT NULL, -- names the pair
    side INTEGER NOT NULL, -- 0 or 1; a known solution is always 1
    entrant TEXT NOT NULL, -- '' for a known solution
    attempt INTEGER NOT NULL,
    known_id INTEGER NOT NULL, -- or 0
    share INTEGER NOT NULL, -- the percentage of this side's own code that matches
    tokens INTEGER NOT NULL,
    ring INTEGER NOT NULL, -- the same for pairs that others link
    is_identical INTEGER NOT NULL,
    revision INTEGER NOT NULL, -- changes with this side's source and its matched lines
    work TEXT NOT NULL, -- the upload's SHA-256, or a fingerprint of the known solution's files
    PRIMARY KEY (page, side)
) WITHOUT ROWID;
CREATE INDEX pair_sides_by_entrant ON pair_sides (entrant);

CREATE TABLE pair_lines (
    page TEXT NOT NULL,
    side INTEGER NOT NULL,
    passage INTEGER NOT NULL, -- the same for the lines that belong side by side
    position INTEGER NOT NULL,
    path TEXT NOT NULL,
    first_line INTEGER NOT NULL,
    last_line INTEGER NOT NULL,
    PRIMARY KEY (page, passage, side, position)
) WITHOUT ROWID;

-- The matches that staff had before them when they dismissed `similar`. It only grows.
CREATE TABLE dismissed_matches (
    work TEXT NOT NULL, -- as in pair_sides
    other_work TEXT NOT NULL,
    PRIMARY KEY (work, other_work)
) WITHOUT ROWID;

CREATE VIEW similar_pairs AS
SELECT st.id AS student_id, own.attempt, own.page, other.entrant AS other_id,
       coalesce(k.name, nullif(mate.team, ''), nullif(mate.name, ''), mate.id) AS other_name,
       own.share, other.share AS other_share, own.tokens, own.is_identical
FROM students st JOIN pair_sides own ON own.entrant = st.entrant
JOIN pair_sides other ON other.page = own.page AND other.side = 1 - own.side
LEFT JOIN students mate ON mate.id = other.entrant
LEFT JOIN known_solutions k ON k.id = other.known_id;

-- A suspicion of copying is kept from the student.
ALTER TABLE score_findings ADD staff_only INTEGER NOT NULL DEFAULT 0;
UPDATE score_findings SET staff_only = 1
WHERE rule IN ('identical', 'similar')
  AND (severity = 'review' OR ruling_id IN (SELECT id FROM decisions WHERE action = 'dismiss'));

DROP VIEW findings;
DROP VIEW all_findings;

-- The findings about each attempt that counts, dismissed ones too. Students may read those that are
-- not staff_only, less staff_detail.
CREATE VIEW all_findings AS
SELECT f.student_id, f.problem, f.rule, f.severity, f.detail, f.points, f.staff_detail,
       CASE d.action WHEN 'raise' THEN 'raised' WHEN 'confirm' THEN 'confirmed'
                     WHEN 'dismiss' THEN 'dismissed' ELSE '' END AS ruling,
       coalesce(d.reason, '') AS reason, d.decided_by, d.decided_at, f.staff_only
FROM score_findings f
JOIN scores sc ON sc.student_id = f.student_id AND f.attempt = coalesce(sc.attempt, 0)
LEFT JOIN decisions d ON d.id = f.ruling_id;

CREATE VIEW findings AS SELECT * FROM all_findings WHERE ruling <> 'dismissed';
