-- For failures.c, which gets neither the shape nor the message of a hidden case.

-- `slots` lists a group's public cases in JSON, and `example` is the one to show, or 0.
-- name: failures_cases
CREATE TEMP TABLE IF NOT EXISTS page_failures (
    number INTEGER PRIMARY KEY, problem TEXT, verdict, is_failure, lost, public_count, hidden_count,
    example, slots, hidden_names, traits, heading);
CREATE TEMP TABLE IF NOT EXISTS page_passed (problem TEXT PRIMARY KEY, names) WITHOUT ROWID;
SELECT case_name, hidden, gpu_only, weight, iif(hidden, '', shape) AS shape
FROM seen_cases ORDER BY slot;

-- A violation has taken a problem's points already, and an excused student has none to lose.
-- name: failures_problems
DELETE FROM page_failures;
SELECT student, run_id, outdated, backend = 'emulator' AS emulated, problem, first_slot, last_slot,
       per_weight, iif(withheld OR total IS NULL, 0, round(r.max_base - r.base, 2)) AS lost
FROM seen_students CROSS JOIN seen_problems p CROSS JOIN seen_problem_results r USING (student, problem)
WHERE student = :student AND status = 'graded';

-- A wrong answer's message says where it went wrong, and not why. A problem's public cases come first.
-- name: failures_troubles
SELECT slot, verdict, verdict NOT IN ('passed', 'needs_gpu', 'not_run') AS is_failure,
       iif(hidden OR verdict = 'wrong_answer', '', (
           SELECT iif(verdict = 'passed', warning, detail) FROM verdicts
           WHERE run_id = :run_id AND problem = c.problem AND case_name = c.case_name)) AS message
FROM seen_troubles t CROSS JOIN seen_cases c USING (slot)
WHERE student = :student AND t.slot BETWEEN :first_slot AND :last_slot
  AND NOT (hidden AND verdict = 'passed')
ORDER BY t.slot;

-- name: failures_add
INSERT INTO page_failures
SELECT NULL, :problem, verdict, :is_failure, :lost, :public_count, :hidden_count, :example, :slots,
       :hidden_names, :traits,
       printf('%d %s%s', :public_count + :hidden_count, iif(:public_count, '', 'hidden '),
              iif(:public_count + :hidden_count = 1, one, many))
FROM verdict_words WHERE verdict = :verdict;

-- name: failures_add_passed
INSERT OR REPLACE INTO page_passed VALUES (:problem, :names);
