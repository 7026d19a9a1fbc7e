-- The term report. The first two read an assignment's results, the rest a database in memory.

-- name: term_about
SELECT total(points) AS points,
       (SELECT value FROM settings WHERE key = 'samples') AS samples
FROM problems;

-- name: term_grades
SELECT student_id, name, iif(excuse IS NULL, status, 'excused') AS standing, total,
       provisional <> '' AS provisional, free_late_days, iif(late_days, late_budget, NULL) AS late_budget
FROM scores JOIN students ON id = student_id;

-- name: term_begin
CREATE TEMP TABLE term AS SELECT :title AS title;
CREATE TEMP TABLE parts (position INTEGER PRIMARY KEY, assignment TEXT, weight REAL, out_of REAL);
CREATE TEMP TABLE part_grades (
    position INTEGER, student_id TEXT, name TEXT, standing TEXT, total REAL, provisional INTEGER,
    free_late_days INTEGER, late_budget INTEGER, id_key TEXT, PRIMARY KEY (student_id, position));

-- name: term_add_part
INSERT INTO parts (assignment, weight, out_of) VALUES (:assignment, :weight, :out_of);
SELECT last_insert_rowid();

-- name: term_add_grade
INSERT INTO part_grades VALUES (:position, :student_id, :name, :standing, :total, :provisional,
                                :free_late_days, :late_budget, :id_key);

-- name: term_match_students
-- Ids with one key are one student, unless some assignment has them side by side.
UPDATE part_grades SET student_id = spelling
FROM (SELECT id_key, student_id AS spelling, max(length(student_id)) FROM part_grades
      GROUP BY id_key HAVING count(*) = count(DISTINCT position)) AS known
WHERE known.id_key = part_grades.id_key;

-- name: term_stale_budgets
-- Late work that was scored with other days left than the assignments before it leave now.
SELECT assignment, count(*) AS students FROM (
    SELECT position, late_budget,
           max(0, :late_days + free_late_days
                  - sum(free_late_days) OVER (PARTITION BY student_id ORDER BY position)) AS days_left
    FROM part_grades)
JOIN parts USING (position) WHERE late_budget <> days_left GROUP BY position;

-- Whom an assignment's results do not know has earned nothing in it. An excused assignment's weight
-- is left out, and a pending one leaves the term open.
-- name: term_add_up
INSERT OR IGNORE INTO part_grades
SELECT position, student_id, '', 'unlisted', 0, 0, 0, NULL, NULL
FROM parts, (SELECT DISTINCT student_id FROM part_grades);
CREATE TEMP TABLE term_totals AS
SELECT student_id,
       coalesce((SELECT name FROM part_grades WHERE student_id = g.student_id AND name <> ''
                 ORDER BY position DESC), '') AS name,
       iif(max(standing = 'pending' AND weight > 0), NULL,
           round(100 * total(weight * total / out_of)
                 / total(weight) FILTER (WHERE standing <> 'excused'), 2)) AS percent,
       max(standing = 'pending') AS pending, max(provisional) AS provisional,
       max(standing = 'unlisted') AS unlisted,
       group_concat(assignment || ' ' || nullif(
           iif(provisional, 'provisional', replace(standing, '_', ' ')), 'graded'), '; ') AS notes
FROM part_grades g JOIN parts USING (position) GROUP BY student_id;
SELECT total(weight) > 0 FROM parts;

-- name: term_class
WITH ordered AS (
    SELECT percent, row_number() OVER (ORDER BY percent) AS place, count(*) OVER () AS field
    FROM term_totals WHERE percent IS NOT NULL)
SELECT (SELECT title FROM term) AS title, NULL AS graded_on, count(*) AS students,
       count(*) FILTER (WHERE pending) AS pending,
       count(*) FILTER (WHERE provisional) AS provisional_count,
       count(*) FILTER (WHERE unlisted) AS unlisted,
       (SELECT avg(percent) FROM ordered WHERE place IN ((field + 1) / 2, field / 2 + 1)) AS middle
FROM term_totals;

-- name: term_parts
SELECT assignment, out_of, round(100 * weight / sum(weight) OVER (), 1) AS share
FROM parts ORDER BY position;

-- name: term_students
SELECT *, min(100, coalesce(percent, 0)) AS width FROM term_totals ORDER BY student_id;

-- name: term_cells
SELECT total, provisional, nullif(standing, 'graded') AS standing,
       CASE standing WHEN 'excused' THEN 'plain' WHEN 'unlisted' THEN 'missing' ELSE standing END
           AS tone
FROM part_grades WHERE student_id = :student_id ORDER BY position;

-- As staff_groups.
-- name: term_groups
WITH groups (name, words) AS (
    VALUES ('pending', 'those with pending work'), ('provisional', 'provisional results'),
           ('unlisted', 'those whom an assignment does not know'))
SELECT *, '.' || name AS classes FROM groups;
