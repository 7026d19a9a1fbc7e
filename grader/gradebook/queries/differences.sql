-- name: differences_start
CREATE TEMP VIEW IF NOT EXISTS grades_now AS
SELECT student_id, name, entrant, run_id, total, rank,
       CASE WHEN excused THEN 'excused'
            WHEN total IS NULL THEN status
            ELSE printf('%.2f%s%s', total, iif(status = 'graded', '', ' ' || status),
                        iif(provisional, ' provisional', '')) END AS grade
FROM grades;
CREATE TEMP TABLE IF NOT EXISTS grades_then (
    student_id TEXT PRIMARY KEY, name TEXT, entrant TEXT, run_id INTEGER, total REAL,
    rank INTEGER, grade TEXT);
CREATE TEMP TABLE IF NOT EXISTS findings_then (
    student_id TEXT, problem TEXT, rule TEXT, severity TEXT,
    PRIMARY KEY (student_id, problem, rule));
CREATE TEMP TABLE IF NOT EXISTS ranks_then (
    student_id TEXT, problem TEXT, case_name TEXT, rank INTEGER,
    PRIMARY KEY (student_id, problem, case_name)) WITHOUT ROWID;
CREATE TEMP TABLE IF NOT EXISTS attempts_then (student_id TEXT, original_id INTEGER);
DELETE FROM attempts_then;
INSERT INTO attempts_then SELECT student_id, original_id FROM score_attempts;
DELETE FROM grades_then;
DELETE FROM findings_then;
DELETE FROM ranks_then;
INSERT INTO grades_then SELECT * FROM grades_now;
INSERT INTO findings_then SELECT student_id, problem, rule, severity FROM findings;
INSERT INTO ranks_then SELECT student_id, problem, case_name, rank FROM case_ranks WHERE rank;

-- name: differences_follow_id
UPDATE OR IGNORE grades_then SET student_id = :now WHERE student_id = :was;
UPDATE OR IGNORE findings_then SET student_id = :now WHERE student_id = :was;
UPDATE OR IGNORE ranks_then SET student_id = :now WHERE student_id = :was;
UPDATE attempts_then SET student_id = :now WHERE student_id = :was;

-- name: differences_students
WITH
standing AS (SELECT student_id, problem, rule, severity FROM findings),
refound AS (
    SELECT student_id FROM (SELECT * FROM standing EXCEPT SELECT * FROM findings_then)
    UNION SELECT student_id FROM (SELECT * FROM findings_then EXCEPT SELECT * FROM standing))
SELECT student_id, n.name, t.grade AS was, n.grade AS now, round(n.total - t.total, 2) AS gain,
       n.grade <> t.grade OR n.run_id IS NOT t.run_id OR student_id IN refound AS worth_listing
FROM grades_now n JOIN grades_then t USING (student_id)
WHERE worth_listing OR n.rank IS NOT t.rank ORDER BY student_id;

-- name: differences_details
-- Each fact has an old side, 0, and a new side, 1. Times differ in every run, so they are only an
-- aside to a rank that differs.
WITH
own AS (SELECT student_id, t.run_id AS old_run, n.run_id AS new_run, t.rank AS old_rank,
               n.rank AS new_rank
        FROM grades_then t JOIN scores n USING (student_id) WHERE student_id = :student_id),
sides AS (SELECT 0 AS side, old_run AS run_id FROM own WHERE old_run <> new_run
          UNION ALL SELECT 1, new_run FROM own WHERE old_run <> new_run),
ranks AS (SELECT 0 AS side, old_run AS run_id, problem, case_name, rank
          FROM own JOIN ranks_then USING (student_id) WHERE new_run IS NOT NULL
          UNION ALL
          SELECT 1, new_run, problem, case_name, rank
          FROM own JOIN case_ranks USING (student_id) WHERE old_run IS NOT NULL AND rank),
facts (side, part, problem, name, fact, aside) AS (
    SELECT 0, 0, '', 'rank', old_rank, '' FROM own
    UNION ALL SELECT 1, 0, '', 'rank', new_rank, '' FROM own
    UNION ALL SELECT 0, 1, problem, rule, severity, '' FROM findings_then
              WHERE student_id = :student_id
    UNION ALL SELECT 1, 1, problem, rule, severity, '' FROM findings WHERE student_id = :student_id
    UNION ALL SELECT side, 2, problem, case_name, verdict, ''
              FROM sides CROSS JOIN verdicts USING (run_id)
    UNION ALL SELECT side, 3, problem, case_name, 'rank ' || rank, printf(' (%.4g ms)', median_ms)
              FROM ranks CROSS JOIN timings USING (run_id, problem, case_name))
SELECT iif(problem = '', name, problem || '/' || name) AS subject,
       coalesce(max(fact || aside) FILTER (WHERE side = 0), 'none') AS was,
       coalesce(max(fact || aside) FILTER (WHERE side = 1), 'none') AS now
FROM facts GROUP BY part, problem, name
HAVING max(fact) FILTER (WHERE side = 0) IS NOT max(fact) FILTER (WHERE side = 1)
ORDER BY part, problem, name;
