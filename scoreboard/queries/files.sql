-- grades.csv, grades.json and the table in the terminal.

-- name: report_csv
SELECT student, student_id, name, status, cases_passed, cases_total, base, bonus, deductions, total,
       rank, iif(provisional, 'provisional', '') AS provisional,
       iif(excused, 'excused', '') AS excused, late_days,
       (SELECT group_concat(severity || ' ' || rule, '; ') FROM seen_findings
        WHERE student = s.student AND ruling <> 'dismissed') AS findings,
       pseudonym, gpu, iif(samples, 'sample', '') AS sample, team
FROM seen_students s, seen_class ORDER BY student;

-- name: report_problem_points
SELECT p.problem, r.base + r.bonus AS points
FROM seen_problems p
LEFT JOIN seen_problem_results r ON r.student = :student AND r.problem = p.problem
ORDER BY p.position;

-- name: report_json_class
SELECT json_object(
    'assignment', assignment, 'title', title, 'samples', json(iif(samples, 'true', 'false')),
    'ranking_gpu', ranking_gpu, 'max_base', full_base, 'max_bonus', full_bonus) AS json
FROM seen_class;

-- name: report_json_students
SELECT json_object(
    'student_id', student_id, 'name', name, 'pseudonym', pseudonym, 'status', status,
    'provisional', json(iif(provisional, 'true', 'false')),
    'provisional_reason', provisional_reason, 'excused', json(iif(excused, 'true', 'false')),
    'cases_passed', cases_passed, 'cases_total', cases_total, 'base', base, 'bonus', bonus,
    'deductions', deductions, 'total', total, 'rank', rank, 'late_days', late_days,
    'backend', backend, 'gpu', gpu,
    'problems', json((
        SELECT json_group_object(problem, json_object(
            'cases_passed', cases_passed, 'base', base, 'bonus', bonus))
        FROM seen_problem_results WHERE student = s.student)),
    'findings', json((
        SELECT json_group_array(json_object(
            'problem', problem, 'rule', rule, 'severity', severity, 'detail', detail))
        FROM seen_findings WHERE student = s.student AND ruling <> 'dismissed'))) AS json,
       json_quote(team) AS team_json
FROM seen_students s ORDER BY student;

-- The rest of each student's object, joined as text, which json() would parse once more. facts.sql
-- must cover what it reads.
-- name: report_json_runs
SELECT '{"times":' || (
        SELECT json_group_object(problem || '/' || case_name, json_object(
            'median_ms', median_ms, 'low_ms', low_ms, 'high_ms', high_ms, 'rank', rank,
            'kernel_ms', kernel_ms, 'measure', measure, 'cycles', cycles))
        FROM seen_results CROSS JOIN seen_cases USING (slot)
        WHERE student = s.student AND median_ms IS NOT NULL) || ',"verdicts":' || (
        SELECT json_group_object(problem || '/' || case_name, coalesce(verdict, 'passed'))
        FROM seen_cases c LEFT JOIN seen_troubles t ON t.student = s.student AND t.slot = c.slot
        WHERE s.run_id IS NOT NULL) || '}' AS json
FROM seen_students s ORDER BY student;

-- The table reads the views themselves: it needs too little of them to be worth a snapshot.
-- name: table_problems
SELECT name FROM problems ORDER BY position;

-- `urgency` puts first those whom a TA has to look at.
-- name: table_students
WITH flagged AS (
    SELECT student_id, group_concat(severity || ': ' || rule, ', ') AS findings,
           max(ruling = '' AND severity <> 'deduction') AS undecided
    FROM findings GROUP BY student_id),
listed AS (
    SELECT g.*, findings, row_number() OVER (ORDER BY rank IS NULL, rank, student_id) AS place,
           CASE WHEN status = 'pending' THEN 3 WHEN undecided THEN 2
                WHEN status IN ('build_failed', 'rejected') THEN 1 END AS urgency
    FROM grades g LEFT JOIN flagged USING (student_id))
SELECT *, count(*) OVER () <= :max_rows OR place <= :leaders OR urgency IS NOT NULL
          AND row_number() OVER (ORDER BY urgency DESC, place) <= :max_rows - :leaders AS shown,
       (SELECT group_concat(cell, ' ') FROM (
            SELECT coalesce(r.cases_passed || '/' || (cases_passed + cases_failed), '-') AS cell
            FROM problems p
            LEFT JOIN problem_results r ON r.student_id = listed.student_id AND r.problem = p.name
            ORDER BY p.position)) AS passed
FROM listed ORDER BY place;

-- name: table_summary
SELECT group_concat(students || ' ' || replace(status, '_', ' '), ', ') AS statuses,
       sum(students) AS students, sum(provisional) AS provisional, max(unchecked) AS unchecked,
       (SELECT value FROM settings WHERE key = 'samples') AS samples
FROM (SELECT status, count(*) AS students, sum(provisional) AS provisional,
             max(cases_unchecked) AS unchecked
      FROM grades GROUP BY status ORDER BY students DESC);
