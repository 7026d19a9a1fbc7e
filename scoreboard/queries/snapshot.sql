-- Reports are made from temporary copies, so that they all show one moment and a grading has to
-- wait only while the copies are made. A run's verdicts, logs, profiles and sources are read later,
-- since they are only ever added to. `student` numbers the students from 1, and `slot` the cases.

-- Opens a transaction, and copies what is small. Returns the number of students.
-- name: snapshot_begin
DROP TABLE IF EXISTS temp.seen_cases;
DROP TABLE IF EXISTS temp.seen_problems;
DROP TABLE IF EXISTS temp.seen_students;
DROP TABLE IF EXISTS temp.ranked_entrants;
DROP TABLE IF EXISTS temp.seen_problem_results;
DROP TABLE IF EXISTS temp.seen_results;
DROP TABLE IF EXISTS temp.seen_troubles;
DROP TABLE IF EXISTS temp.seen_findings;
DROP TABLE IF EXISTS temp.seen_explanations;
DROP TABLE IF EXISTS temp.seen_attempts;
DROP TABLE IF EXISTS temp.seen_comments;
DROP TABLE IF EXISTS temp.seen_appeals;
DROP TABLE IF EXISTS temp.seen_criteria;
DROP TABLE IF EXISTS temp.seen_notes;
DROP TABLE IF EXISTS temp.seen_controls;
DROP TABLE IF EXISTS temp.seen_staff_runs;
DROP TABLE IF EXISTS temp.seen_class;

SAVEPOINT snapshot;

CREATE TEMP TABLE seen_cases (
    slot INTEGER PRIMARY KEY, problem TEXT, case_name TEXT, hidden, timed, ranked, shape,
    max_points, most_bonus, weight, gpu_only, UNIQUE (problem, case_name));
INSERT INTO seen_cases
SELECT row_number() OVER (ORDER BY p.position, c.position), c.problem, c.name, hidden, timed,
       ranked, shape, p.points * weight / sum(weight) OVER (PARTITION BY c.problem),
       p.bonus * weight * ranked / sum(weight * ranked) OVER (PARTITION BY c.problem), weight, gpu_only
FROM case_versions c JOIN problems p ON p.name = c.problem
WHERE cases_version = (SELECT value FROM settings WHERE key = 'cases_version');

CREATE INDEX temp.seen_cases_timed ON seen_cases (timed);

CREATE TEMP TABLE seen_problems AS
SELECT name AS problem, position, points AS max_base, bonus AS max_bonus, count(*) AS cases_total,
       min(slot) AS first_slot, max(slot) AS last_slot
FROM problems JOIN seen_cases ON problem = name GROUP BY position;

CREATE TEMP TABLE seen_students AS
SELECT CAST(0 AS INTEGER) AS student, g.*, s.platform, s.platform_id, r.token AS run_token,
       NOT g.on_roster AND (SELECT max(on_roster) FROM students) AS unknown
FROM grades g JOIN students s ON s.id = g.student_id LEFT JOIN runs r ON r.id = g.run_id
ORDER BY g.student_id;
UPDATE seen_students SET student = rowid;
CREATE INDEX temp.seen_students_by_number ON seen_students (student);
CREATE INDEX temp.seen_students_by_id ON seen_students (student_id);

-- A row for each ranked student or team. Personal adjustments and extensions can part the totals of
-- a team's members. The row is then that of the highest, from which max() takes the other columns.
CREATE TEMP TABLE ranked_entrants AS
SELECT student, pseudonym, rank, max(total) AS total, provisional
FROM seen_students WHERE rank IS NOT NULL GROUP BY entrant;

CREATE TEMP TABLE seen_problem_results (
    student INTEGER, problem TEXT, cases_passed, cases_failed, cases_unchecked, base, bonus, max_base,
    max_bonus, withheld, unranked, per_weight, PRIMARY KEY (student, problem)) WITHOUT ROWID;
INSERT INTO seen_problem_results
SELECT student, problem, passed, failed, unchecked, r.base, r.bonus, p.points, p.bonus, withheld,
       unranked, per_weight
FROM seen_students CROSS JOIN score_problems r USING (student_id)
CROSS JOIN problems p ON p.name = problem;

-- `scale` turns milliseconds into the case's own figure: cycles if it has a measure. A result
-- `tells_speed` if it has a time or a reason for having none, or is a ranked case that a GPU saw fail.
CREATE TEMP TABLE seen_results (
    student INTEGER, slot INTEGER, verdict, points, bonus, median_ms, low_ms, high_ms, rank, field,
    unranked, measure, cycles, kernel_ms, scale, rounds, ranked_ms, reach_ms, faster, tied, next_ms, full_ms,
    full_bonus, rounded_bonus, tells_speed, PRIMARY KEY (student, slot)) WITHOUT ROWID;

-- Every verdict but a pass without a warning: few, among a class's hundreds of thousands. A case
-- that is newer than the run is not_run.
CREATE TEMP TABLE seen_troubles (
    student INTEGER, slot INTEGER, verdict, warned, PRIMARY KEY (student, slot)) WITHOUT ROWID;

CREATE TEMP TABLE seen_findings AS
SELECT student, entrant, f.* FROM all_findings f JOIN seen_students USING (student_id);
CREATE INDEX temp.seen_findings_by_student ON seen_findings (student);

CREATE TEMP TABLE seen_explanations (
    student INTEGER, position INTEGER, kind, subject, points, text,
    PRIMARY KEY (student, position)) WITHOUT ROWID;

CREATE TEMP TABLE seen_attempts (
    student INTEGER, number INTEGER, submission_id, run_id, file_name, submitted_at, on_time, withdrawn,
    PRIMARY KEY (student, number)) WITHOUT ROWID;

-- `attempt` is NULL for the bytes that count, under whatever name they came.
CREATE TEMP TABLE seen_comments (
    student INTEGER, id INTEGER, attempt, path, line, code, comment, decided_by, decided_at,
    PRIMARY KEY (student, id)) WITHOUT ROWID;

CREATE TEMP TABLE seen_appeals AS
SELECT student, a.* FROM appeals a JOIN seen_students USING (student_id);
CREATE INDEX temp.seen_appeals_by_student ON seen_appeals (student, id);

CREATE TEMP TABLE seen_criteria (label TEXT PRIMARY KEY COLLATE NOCASE, position, most, start, about);
INSERT INTO seen_criteria SELECT * FROM criteria;

CREATE TEMP TABLE seen_notes AS SELECT * FROM intake_notes;
CREATE TEMP TABLE seen_controls AS SELECT * FROM controls;

CREATE TEMP TABLE seen_staff_runs AS
SELECT gpu, run_id, slot, median_ms, low_ms, high_ms, coalesce(per_ms, 1) AS scale, kernel_ms,
       copy_ms, allocation_ms, host_ms, launches, one_ms IS NOT NULL AS has_baseline
FROM staff_runs JOIN timings USING (run_id) JOIN seen_cases USING (problem, case_name)
LEFT JOIN measures USING (run_id, problem, case_name)
LEFT JOIN profiles USING (run_id, problem, case_name)
LEFT JOIN baselines USING (run_id, problem, case_name);
CREATE INDEX temp.seen_staff_runs_by_slot ON seen_staff_runs (slot, gpu);

-- Students' pages can show these, so a change in one rewrites them all.
CREATE TEMP TABLE seen_class AS
SELECT (SELECT value FROM settings WHERE key = 'assignment') AS assignment,
       (SELECT value FROM settings WHERE key = 'title') AS title,
       (SELECT value FROM settings WHERE key = 'timing') AS timing,
       coalesce((SELECT value FROM settings WHERE key = 'zone'), 'UTC') AS zone,
       EXISTS (SELECT 1 FROM settings WHERE key = 'samples' AND value + 0) AS samples,
       (SELECT value FROM settings WHERE key = 'ranking_gpu') AS ranking_gpu,
       (SELECT value FROM settings WHERE key = 'board_url') AS board_url,
       EXISTS (SELECT 1 FROM releases) AS released,
       (SELECT value = 'speed' FROM settings WHERE key = 'curve') AS by_speed,
       (SELECT CASE value WHEN 'linear' THEN '(n − r + 1) / n' WHEN 'harmonic' THEN '1 / r'
                          WHEN 'quadratic' THEN '((n − r + 1) / n)²' END
        FROM settings WHERE key = 'curve') AS curve_share,
       (SELECT value FROM settings WHERE key = 'bonus_places') AS bonus_places,
       (SELECT count(*) FROM seen_cases) AS case_count,
       (SELECT total(max_base) FROM seen_problems) AS full_base,
       (SELECT total(max_bonus) FROM seen_problems) AS full_bonus,
       (SELECT total(most) FROM seen_criteria) AS full_marks,
       (SELECT date(max(finished_at), 'unixepoch') FROM runs) AS graded_on;

SELECT count(*) FROM seen_students;

-- Copies what is large about one student. seen_results gets the timed cases only, unless :all_cases.
-- name: snapshot_student
INSERT INTO seen_results
SELECT s.student, c.slot, r.verdict, r.points, r.bonus, r.median_ms, r.low_ms, r.high_ms, r.rank,
       r.field, r.unranked, r.measure, r.cycles, r.kernel_ms, coalesce(r.cycles / r.median_ms, 1),
       r.rounds, ranked_ms, reach_ms, faster, tied, next_ms, full_ms, full_bonus, rounded_bonus,
       r.median_ms IS NOT NULL OR r.unranked <> ''
           OR c.ranked AND s.backend = 'gpu' AND r.verdict NOT IN ('passed', 'needs_gpu')
FROM seen_students s CROSS JOIN seen_cases c
CROSS JOIN case_results r USING (student_id, problem, case_name)
LEFT JOIN case_ranks USING (student_id, problem, case_name)
WHERE s.student = :student AND c.timed >= 1 - :all_cases;

-- Each of the first two reads an index of just those verdicts.
INSERT INTO seen_troubles
SELECT student, slot, verdict, warning <> ''
FROM seen_students s CROSS JOIN verdicts v INDEXED BY verdicts_not_passed USING (run_id)
CROSS JOIN seen_cases USING (problem, case_name) WHERE student = :student AND verdict <> 'passed'
UNION ALL
SELECT student, slot, verdict, 1
FROM seen_students s CROSS JOIN verdicts v INDEXED BY verdicts_warned USING (run_id)
CROSS JOIN seen_cases USING (problem, case_name)
WHERE student = :student AND warning <> '' AND verdict = 'passed'
UNION ALL
SELECT student, slot, 'not_run', NULL
FROM seen_students s CROSS JOIN seen_cases LEFT JOIN verdicts USING (run_id, problem, case_name)
WHERE student = :student AND outdated AND verdict IS NULL;

-- Until they are scored again, migrated results may have a note about a finding that is for staff.
INSERT INTO seen_explanations
SELECT student, e.position, e.kind, e.subject, e.points, e.text
FROM seen_students CROSS JOIN explanations e USING (student_id)
WHERE student = :student
  AND NOT (kind = 'note' AND EXISTS (SELECT 1 FROM seen_findings
                                     WHERE student = :student AND staff_only AND rule = e.subject));

INSERT INTO seen_attempts
SELECT student, number, a.submission_id, a.run_id, a.file_name, a.submitted_at, on_time, withdrawn
FROM seen_students CROSS JOIN score_attempts a USING (student_id) WHERE student = :student;

INSERT INTO seen_comments
SELECT student, c.id,
       iif(u.sha256 IS (SELECT sha256 FROM submissions WHERE id = s.submission_id), NULL,
           (SELECT number FROM score_attempts
            WHERE student_id = s.student_id AND original_id = coalesce(u.patch_of, u.id))),
       path, line, code, comment, decided_by, decided_at
FROM seen_students s CROSS JOIN line_comments c USING (student_id)
CROSS JOIN submissions u ON u.id = c.submission_id WHERE student = :student;

-- name: snapshot_end
RELEASE snapshot;

-- The outermost row of the pages about the class.
-- name: report_class
SELECT *, NOT :public AS with_names, :plotted AS plotted,
       (SELECT count(DISTINCT entrant) FROM seen_students WHERE provisional) AS provisional_count
FROM seen_class;

-- The outermost row of the pages about one student.
-- name: report_student
SELECT *, cases_total - cases_unchecked AS cases_checked
FROM seen_students, seen_class WHERE student = :student;

-- One row for any rule. Staff may raise a finding under a rule of their own, which has only its name.
-- name: report_rule
SELECT coalesce(rule_title, upper(substr(:rule, 1, 1)) || replace(substr(:rule, 2), '_', ' '))
           AS rule_title, says, remedy, signs
FROM (SELECT 1) LEFT JOIN rule_words ON rule = :rule;

-- For the format `excerpt`. A larger file is data, and is not searched.
-- name: report_excerpts
SELECT path, content, :signs AS signs, :detail AS detail FROM sources
WHERE run_id = :run_id AND (:signs <> '' OR :detail GLOB '*[:(][0-9]*') AND length(content) < 500000
ORDER BY path NOT LIKE '%.cu', path LIMIT 20;

-- name: report_problems
SELECT * FROM seen_problems ORDER BY position;
