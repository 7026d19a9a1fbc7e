-- name: student_exists
SELECT count(*) FROM students WHERE id = ?1;

-- name: student_is_on_roster
SELECT on_roster FROM students WHERE id = ?1;

-- name: pseudonym_is_taken
SELECT count(*) FROM students WHERE pseudonym = ?1;

-- name: add_student
INSERT INTO students (id, name, pseudonym, platform, platform_id) VALUES (?1, ?2, ?3, ?4, ?5);

-- name: student_by_platform
SELECT id FROM students WHERE platform = ?1 AND platform_id = ?2 ORDER BY on_roster DESC LIMIT 1;

-- name: stranger_from_platform
SELECT name, platform, platform_id FROM students
WHERE id = ?1 AND NOT on_roster AND platform_id = id;

-- name: forget_roster
UPDATE students SET on_roster = 0, roster_time = NULL;
DELETE FROM aliases;
DELETE FROM intake_notes WHERE kind = 'roster';

-- name: enrol_student
UPDATE students
SET on_roster = 1, name = iif(?2 = '', name, ?2), roster_time = iif(?5, ?6, NULL),
    platform = iif(?4 = '', platform, ?3), platform_id = iif(?4 = '', platform_id, ?4)
WHERE id = ?1;

-- name: add_id_alias
INSERT OR IGNORE INTO aliases SELECT 'id', ltrim(lower(?2), '0'), ?1 WHERE ltrim(?2, '0') <> '';

-- name: add_name_alias
INSERT OR IGNORE INTO aliases SELECT 'name', ?2, ?1 WHERE ?2 <> '';

-- name: students_by_id_alias
SELECT student_id AS id FROM aliases WHERE kind = 'id' AND key = ltrim(lower(?1), '0');

-- name: students_by_name_alias
SELECT student_id AS id FROM aliases WHERE kind = 'name' AND key = ?1;

-- name: lacks_platform
SELECT platform = '' FROM students WHERE id = ?1;

-- name: may_match_by_name
SELECT platform = '' AND (SELECT count(*) FROM students WHERE NOT on_roster AND name = ?2) = 1
FROM students WHERE id = ?1;

-- name: strangers_to_reconcile
-- From a copy, since merging changes the table.
CREATE TEMP TABLE IF NOT EXISTS strangers (id, name, platform, platform_id);
DELETE FROM strangers;
INSERT INTO strangers SELECT id, name, platform, platform_id FROM students WHERE NOT on_roster;
SELECT * FROM strangers;

-- name: merge_students
-- ?1 goes into ?2, and takes along the pseudonym unless ?2 has made use of their own.
CREATE TEMP TABLE IF NOT EXISTS leaving (pseudonym, platform, platform_id, keeps_pseudonym);
DELETE FROM leaving;
INSERT INTO leaving
SELECT pseudonym, platform, platform_id,
       EXISTS (SELECT 1 FROM submissions WHERE student_id = ?1)
       AND NOT EXISTS (SELECT 1 FROM submissions WHERE student_id = ?2)
FROM students WHERE id = ?1;
UPDATE submissions SET student_id = ?2 WHERE student_id = ?1;
UPDATE decisions SET student_id = ?2 WHERE student_id = ?1;
UPDATE OR IGNORE held_places SET student_id = ?2 WHERE student_id = ?1;
DELETE FROM students WHERE id = ?1;
UPDATE students
SET pseudonym = iif(l.keeps_pseudonym, l.pseudonym, students.pseudonym),
    platform = iif(students.platform = '', l.platform, students.platform),
    platform_id = iif(students.platform = '', l.platform_id, students.platform_id)
FROM leaving l WHERE id = ?2;

-- name: drop_idle_strangers
DELETE FROM students
WHERE NOT on_roster AND id NOT IN (SELECT student_id FROM submissions)
  AND id NOT IN (SELECT student_id FROM decisions WHERE student_id IS NOT NULL);
