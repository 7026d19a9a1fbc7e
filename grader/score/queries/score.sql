-- name: score_clear
DELETE FROM problems;
DELETE FROM cases;
DELETE FROM extensions;
DELETE FROM own_rules;
DELETE FROM entries;
DELETE FROM entry_findings;
DELETE FROM entry_problems;
DELETE FROM case_ranks;
DELETE FROM scores;
DELETE FROM score_lines;

-- name: score_add_problem
INSERT INTO problems (name, position, points, bonus) VALUES (?1, ?2, ?3, ?4);

-- name: score_add_case
INSERT INTO cases (problem, name, position, hidden, timed, ranked, trivial, weight, shape)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9);

-- name: score_set_policy
INSERT OR REPLACE INTO settings (key, value)
VALUES ('attempt', ?1), ('zone', ?2), ('due_at', iif(?3, ?4, NULL)), ('grace_s', ?5);

-- name: score_add_extension
INSERT INTO extensions (student_id, due_at) VALUES (?1, ?2);

-- name: score_add_own_rule
INSERT INTO own_rules (rule, place) VALUES (?1, ?2 || ':' || ?3);

-- name: score_add_entries
INSERT INTO entries (submission_id, student_id, original_id, number, run_id)
SELECT submission_id, student_id, original_id, number, run_id
FROM wanted_submissions JOIN current_runs USING (submission_id);

-- name: score_warnings
SELECT printf('[extensions] names %s, who is not in the class', student_id) AS text
FROM extensions WHERE student_id NOT IN (SELECT id FROM students)
UNION ALL
SELECT printf('%s: [deductions] prices ''%s'', which is no rule of cugrade''s and which staff ' ||
              'have not raised', place, rule)
FROM own_rules WHERE rule NOT IN (SELECT subject FROM decisions WHERE action = 'raise')
UNION ALL
SELECT printf('nobody has said when the work of %d student(s) came in, so it costs no late day',
              count(DISTINCT student_id))
FROM wanted_submissions WHERE due_at IS NOT NULL AND submitted_at IS NULL HAVING count(*)
UNION ALL
SELECT printf('%d student(s) were timed on %s, and earn no bonus until they are regraded on %s',
              count(*), gpu, value)
FROM grades JOIN settings ON key = 'ranking_gpu'
WHERE backend = 'gpu' AND status = 'graded' AND gpu <> value GROUP BY gpu
UNION ALL
SELECT printf('%d student(s) were judged on an older version of the cases; `cugrade regrade` ' ||
              'judges them on this one', count(*))
FROM grades WHERE outdated HAVING count(*)
UNION ALL
SELECT printf('%d released grade(s) are still pending or provisional', count(*))
FROM grades JOIN settings ON key = 'released_at'
WHERE (status = 'pending' OR provisional) AND NOT excused HAVING count(*)
UNION ALL
SELECT printf('a regrade of %d submission(s) does not count yet; see `cugrade diff`',
              count(DISTINCT submission_id))
FROM runs WHERE state = 'proposed' AND submission_id IS NOT NULL HAVING count(*);
