-- What only the staff's pages are made from. facts.sql has the rest, and says how it is used.

-- Runs inside the snapshot's transaction, after snapshot_begin.
-- name: snapshot_for_staff
DROP TABLE IF EXISTS temp.staff_paths;
DROP TABLE IF EXISTS temp.staff_previews;
DROP TABLE IF EXISTS temp.staff_open_findings;
DROP TABLE IF EXISTS temp.staff_attempts;
DROP TABLE IF EXISTS temp.staff_extras;
DROP TABLE IF EXISTS temp.staff_decisions;
DROP TABLE IF EXISTS temp.staff_viewer;
DROP TABLE IF EXISTS temp.staff_marking;
DROP TABLE IF EXISTS temp.staff_marks;
DROP TABLE IF EXISTS temp.staff_release;
DROP TABLE IF EXISTS temp.staff_mates;
DROP TABLE IF EXISTS temp.staff_pairs;
DROP TABLE IF EXISTS temp.staff_unsteady;
DROP TABLE IF EXISTS temp.staff_warnings;
DROP TABLE IF EXISTS temp.staff_scale;
DROP TABLE IF EXISTS temp.staff_bins;

-- For the commands to paste. Results that were migrated and not yet scored have none stored.
CREATE TEMP TABLE staff_paths AS
SELECT coalesce((SELECT value FROM settings WHERE key = 'command_program'), 'cugrade') AS program,
       coalesce((SELECT value FROM settings WHERE key = 'command_course'), '.') AS course_path,
       coalesce((SELECT value FROM settings WHERE key = 'command_results'),
                'results/' || assignment) AS results_path,
       (SELECT value FROM settings WHERE key = 'command_grade') AS grade_command
FROM seen_class;

-- Empty, unless the server fills a page for somebody. Then forms take the place of the commands.
CREATE TEMP TABLE staff_viewer (viewer, viewer_name, form_key, home, here, seen, is_refused, trouble);

CREATE TEMP TABLE staff_marking AS SELECT * FROM marking;

CREATE TEMP TABLE staff_marks (
    student INTEGER, label TEXT COLLATE NOCASE, points, PRIMARY KEY (student, label)) WITHOUT ROWID;
INSERT OR REPLACE INTO staff_marks
SELECT student, c.label, points FROM seen_criteria c CROSS JOIN marks m ON c.label = m.label
CROSS JOIN seen_students USING (student_id);

CREATE TEMP TABLE staff_release AS
SELECT decided_by, decided_at FROM releases JOIN decisions ON id = decision_id;

CREATE TEMP TABLE staff_previews (
    student INTEGER, action, problem, rule, total_after, has_total, change, stays, other_attempt,
    moves_field, PRIMARY KEY (student, action, problem, rule)) WITHOUT ROWID;
INSERT INTO staff_previews
SELECT student, action, problem, rule, p.total, p.total IS NOT NULL, round(p.total - s.total, 2),
       p.total = s.total, nullif(p.attempt, coalesce(s.attempt, 0)), moves_field
FROM score_previews p CROSS JOIN seen_students s USING (student_id);

-- Those that wait for a ruling. A deduction does not.
CREATE TEMP TABLE staff_open_findings (
    student INTEGER, problem TEXT, rule TEXT, PRIMARY KEY (student, problem, rule)) WITHOUT ROWID;
INSERT INTO staff_open_findings
SELECT student, problem, rule FROM seen_findings
WHERE ruling = '' AND severity <> 'deduction' OR ruling = 'raised' AND severity = 'review';

CREATE TEMP TABLE staff_attempts (
    student INTEGER, number INTEGER, upload_name, submitted_at, on_time, withdrawn, is_patched,
    is_counting, is_judged, sha256, PRIMARY KEY (student, number)) WITHOUT ROWID;
INSERT INTO staff_attempts
SELECT student, number, a.file_name, a.submitted_at, on_time, withdrawn,
       a.submission_id <> original_id, a.submission_id IS s.submission_id, a.run_id IS NOT NULL, sha256
FROM seen_students s CROSS JOIN score_attempts a USING (student_id)
CROSS JOIN submissions u ON u.id = original_id;

CREATE TEMP TABLE staff_extras (
    student INTEGER, id INTEGER, upload_name, sha256, PRIMARY KEY (student, id)) WITHOUT ROWID;
INSERT INTO staff_extras
SELECT student, u.id, u.file_name, sha256
FROM score_documents d CROSS JOIN seen_students USING (student_id)
CROSS JOIN submissions u ON u.id = d.submission_id WHERE sha256 <> '';

CREATE TEMP TABLE staff_decisions AS
SELECT student, d.id, decided_at, decided_by, action, reason,
       iif(subject = '' OR action LIKE '%adjust', '', iif(problem = '', '', problem || '/') || subject)
       || coalesce(':' || line, '') || iif(items = '', '', ' [' || items || ']')
       || CASE WHEN amount IS NULL THEN '' WHEN unit = 'factor' THEN printf(' ×%g', amount)
               ELSE printf(' %+g%s', amount, iif(unit = 'percent', '%', '')) END AS about
FROM score_decisions own CROSS JOIN seen_students USING (student_id)
CROSS JOIN decisions d ON d.id = decision_id;
CREATE INDEX temp.staff_decisions_by_student ON staff_decisions (student, id);

CREATE TEMP TABLE staff_mates (
    student INTEGER, mate_id, mate_name, PRIMARY KEY (student, mate_id)) WITHOUT ROWID;
WITH members AS MATERIALIZED (
    SELECT student, student_id, name, entrant FROM seen_students WHERE team <> '')
INSERT INTO staff_mates
SELECT own.student, mate.student_id, mate.name FROM members own JOIN members mate USING (entrant)
WHERE mate.student <> own.student;

CREATE TEMP TABLE staff_pairs (
    student INTEGER, page, other_id, other_name, share, is_identical,
    PRIMARY KEY (student, page)) WITHOUT ROWID;
INSERT OR IGNORE INTO staff_pairs
SELECT student, page, other_id, other_name, share, is_identical
FROM similar_pairs p CROSS JOIN seen_students s USING (student_id, attempt) ORDER BY other_id;

CREATE TEMP TABLE staff_unsteady (student INTEGER PRIMARY KEY);
INSERT INTO staff_unsteady
SELECT student FROM seen_students WHERE run_id IN (SELECT run_id FROM timings WHERE rounds = 0);

CREATE TEMP TABLE staff_warnings AS SELECT detail FROM class_notes WHERE kind = 'warning';

-- The histogram has at most 15 bars of a round width up to full marks. The last also takes whatever
-- lies beyond.
CREATE TEMP TABLE staff_scale AS
WITH marks (most) AS (SELECT max(1, full_base + full_bonus + full_marks) FROM seen_class),
factors (factor) AS (VALUES (1), (2), (5), (10))
SELECT min(width) AS width, CAST(ceil(most / width - 1e-9) AS INTEGER) AS bins
FROM (SELECT most, factor * pow(10, floor(log10(most / 15.0))) AS width FROM marks, factors)
WHERE 15 * width >= most;

CREATE TEMP TABLE staff_bins AS
WITH RECURSIVE counted (bin) AS (
    SELECT 1 UNION ALL SELECT bin + 1 FROM counted, staff_scale WHERE bin < bins)
SELECT bin, (bin - 1) * width AS start, iif(bin < bins, bin * width, NULL) AS stop
FROM counted, staff_scale;

-- A change here rewrites every page.
-- name: staff_facts_of_class
SELECT program, course_path, results_path FROM staff_paths;

-- A row for each student, in their order. The first also stands for the control's checks, which are
-- only ever added to.
-- name: staff_facts_of_students
SELECT json_array((SELECT group_concat(json_array(action, problem, rule, total_after, other_attempt,
                                                  moves_field))
                   FROM staff_previews WHERE student = s.student AND action <> 'accept_all'),
                  (SELECT group_concat(mate_id || ' ' || mate_name) FROM staff_mates
                   WHERE student = s.student),
                  (SELECT group_concat(json_array(page, other_name, share)) FROM staff_pairs
                   WHERE student = s.student),
                  (SELECT group_concat(upload_name || sha256) FROM staff_extras
                   WHERE student = s.student),
                  iif(status = 'pending', grade_command, '')) AS page_facts,
       json_array(student IN staff_unsteady,
                  iif(student = 1, (SELECT count(*) || ' ' || total(drift) FROM seen_controls), ''))
           AS runs_facts
FROM seen_students s CROSS JOIN staff_paths ORDER BY student;
