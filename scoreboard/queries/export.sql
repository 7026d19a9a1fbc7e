-- What goes to a learning platform.

-- `hold` says why the grade must not go yet. :part is the part of the grade that is wanted, and
-- :out_of what full base points are worth on the platform, if not the same.
-- name: export_prepare
DROP TABLE IF EXISTS temp.exported;
CREATE TEMP TABLE exported AS
WITH overtaken AS (
    SELECT entrant FROM seen_students
    WHERE submission_id IS NOT NULL
      AND (student_id IN (SELECT subject FROM seen_notes WHERE kind = 'newer')
           OR EXISTS (SELECT 1 FROM seen_notes JOIN unseen_work USING (subject) WHERE kind = 'unread')))
SELECT student, student_id, status, excused, platform, platform_id, provisional, detail,
       submission_id IS NOT NULL AS has_upload, entrant IN overtaken AS may_have_newer,
       id_key(student_id) AS loose_id,
       round(CASE :part WHEN 'bonus' THEN min(bonus, total) WHEN 'rest' THEN max(total - bonus, 0)
                        ELSE total END * coalesce(:out_of / full_base, 1), 2) AS points,
       CASE WHEN excused THEN ''
            WHEN total IS NULL THEN 'pending'
            WHEN provisional AND NOT :insist THEN 'provisional'
            WHEN total = 0 AND entrant IN overtaken AND NOT :insist THEN 'newer'
            ELSE '' END AS hold,
       0 AS line
FROM seen_students, seen_class;
CREATE INDEX temp.exported_by_student ON exported (student);
CREATE INDEX temp.exported_by_platform ON exported (platform_id);
CREATE INDEX temp.exported_by_id ON exported (loose_id);

-- The latest time of each of Moodle's participants in the worksheets that served as rosters.
-- name: export_prepare_times
DROP TABLE IF EXISTS temp.worksheet_times;
CREATE TEMP TABLE worksheet_times (platform_id TEXT PRIMARY KEY, submitted_at, zone);
INSERT INTO worksheet_times
SELECT platform_id, max(submitted_at), zone FROM roster_rows JOIN rosters ON id = roster_id
WHERE platform = 'moodle' AND submitted_at IS NOT NULL GROUP BY platform_id;

-- `reach` is about the most that a total can be: all cases, all bonus, and each label's best mark.
-- name: export_scale
SELECT full_base, (SELECT max(points) FROM exported WHERE hold = '') AS highest,
       full_base + full_bonus + (SELECT total(best) FROM (
           SELECT max(points) AS best FROM marks WHERE points > 0 GROUP BY lower(label))) AS reach
FROM seen_class;

-- name: export_known_time
SELECT submitted_at, zone FROM temp.worksheet_times WHERE platform_id = :number;

-- The student in the gradebook's row that has the platform's own :number and these three ids.
-- A spreadsheet may have taken an id's leading zeros, which is forgiven if it leaves no doubt.
-- name: export_find
WITH ids (id) AS (VALUES (:id_1), (:id_2), (:id_3)),
candidates AS (
    SELECT student, 0 AS doubt FROM exported
    WHERE platform = :platform AND platform_id = :number AND :number <> ''
    UNION ALL
    SELECT student, iif(student_id = id, 1, 2)
    FROM ids JOIN exported ON loose_id = id_key(id) WHERE id <> ''),
best AS (SELECT DISTINCT student FROM candidates WHERE doubt = (SELECT min(doubt) FROM candidates))
SELECT *, (SELECT count(*) FROM best) AS matches FROM best JOIN exported USING (student);

-- name: export_found
UPDATE exported SET line = :line WHERE student = :student;

-- name: export_not_found
SELECT student_id FROM exported WHERE NOT line AND (status <> 'missing' OR points > 0) ORDER BY student;

-- Everyone, or the student :only_id, which may be spelt otherwise if that leaves no doubt.
-- name: export_students
SELECT * FROM exported
WHERE :only_id IS NULL OR student_id = :only_id OR student = (
    SELECT min(student) FROM exported WHERE loose_id = id_key(coalesce(:only_id, ''))
    GROUP BY loose_id HAVING count(*) = 1)
ORDER BY student;

-- name: export_explanation
SELECT iif(samples, 'This is a sample student.' || char(10), '') ||
       iif(provisional, 'Provisional: ' || provisional_reason || char(10), '') ||
       iif(detail <> '', detail || char(10), '') ||
       coalesce((SELECT group_concat(line, '') FROM (
           SELECT printf('%8s  %s%s%s', iif(points IS NULL, '', printf('%+.2f', points)),
                         iif(subject = '', '', subject || ': '),
                         replace(text, char(10), char(10) || printf('%10s', '')), char(10)) AS line
           FROM seen_explanations WHERE student = :student ORDER BY position)), '') ||
       printf('%8.2f  total%sYour pseudonym is %s.%s', total, char(10), pseudonym, char(10)) ||
       coalesce((SELECT group_concat(char(10) || place || ': ' || comment || char(10), '') FROM (
           SELECT path || ':' || line || coalesce(' of attempt ' || attempt, '') AS place, comment
           FROM seen_comments WHERE student = :student AND released ORDER BY path, line, id)), '') ||
       coalesce((SELECT char(10) || nullif(build_log, '') || char(10) FROM runs WHERE id = run_id), '')
           AS text
FROM seen_students, seen_class WHERE student = :student;

-- Gradescope shows output as HTML, tests to everyone and the largest value first, unless told not to.
-- Only a test can surely be hidden, and while one is, so is the total: hence the explanation is one.
-- Nothing hides a leaderboard, so that waits for the release.
-- name: export_gradescope
SELECT json_object(
    'score', total, 'visibility', 'after_published', 'stdout_visibility', 'hidden',
    'output', iif(s.detail <> '', s.detail || char(10), '') ||
              coalesce((SELECT nullif(build_log, '') || char(10) FROM runs WHERE id = s.run_id), '') ||
              'The total and the hidden cases show once grades are published.',
    'output_format', 'text', 'test_output_format', 'text', 'test_name_format', 'text',
    'tests', json_insert((
        SELECT json_group_array(json_object(
            'name', c.problem || '/' || c.case_name, 'score', points,
            'max_score', round(max_points, 4),
            'status', iif(r.verdict = 'passed', 'passed', 'failed'),
            'output', replace(r.verdict, '_', ' ') ||
                      iif(median_ms IS NULL, '', printf(' in %.3f ms', median_ms)) ||
                      iif(hidden OR v.detail = '', '', char(10) || shape || char(10) || v.detail),
            'visibility', iif(hidden, 'after_published', 'visible')))
        FROM seen_results r CROSS JOIN seen_cases c USING (slot)
        CROSS JOIN verdicts v ON v.run_id = s.run_id AND v.problem = c.problem
                             AND v.case_name = c.case_name
        WHERE student = :student), '$[#]',
        json_object('name', 'How the total is made up', 'output', :explanation,
                    'visibility', 'after_published')),
    'leaderboard', json((
        SELECT json_group_array(json_object('name', name, 'value', value, 'order', direction))
        FROM (SELECT 'Points' AS name, s.total AS value, 'desc' AS direction
              UNION ALL
              SELECT problem || '/' || case_name || ' (ms)', round(median_ms, 4), 'asc'
              FROM seen_results CROSS JOIN seen_cases USING (slot)
              WHERE student = :student AND rank IS NOT NULL)
        WHERE EXISTS (SELECT 1 FROM releases)))) || char(10) AS content
FROM seen_students s WHERE student = :student;

-- Autolab adds up its problems, so one more of them carries the deductions and the staff's marks.
-- name: export_autolab
WITH parts AS (
    SELECT p.problem, round(coalesce(r.base + r.bonus, 0), 2) AS points
    FROM seen_problems p
    LEFT JOIN seen_problem_results r ON r.student = :student AND r.problem = p.problem
    ORDER BY p.position)
SELECT :explanation || json_object(
    'scores', json_set((SELECT json_group_object(problem, points) FROM parts),
                       '$.adjustments', round(total - (SELECT total(points) FROM parts), 2) + 0.0),
    'scoreboard', json((SELECT json_group_array(points)
                   FROM (SELECT s.total AS points UNION ALL SELECT points FROM parts)))) || char(10)
    AS content
FROM seen_students s WHERE student = :student;
