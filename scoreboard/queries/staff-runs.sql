-- The staff's pages about the runs: cases, grid and times. They show no points (update.h).

-- name: staff_lay_out_runs
DROP TABLE IF EXISTS temp.staff_entrants;
DROP TABLE IF EXISTS temp.staff_troubles;
DROP TABLE IF EXISTS temp.staff_cases;
DROP TABLE IF EXISTS temp.staff_ranked_slots;

-- A team stands once, as the first member who has a rank, or else the first.
CREATE TEMP TABLE staff_entrants (
    student INTEGER PRIMARY KEY, student_id, name, team, pseudonym, is_built, run_id, unsteady);
INSERT INTO staff_entrants
SELECT student, student_id, name, team, pseudonym, status = 'graded', run_id, student IN staff_unsteady
FROM (SELECT *, min(student - 1e9 * EXISTS (SELECT 1 FROM seen_results
                                            WHERE student = s.student AND rank IS NOT NULL))
      FROM seen_students s WHERE run_id IS NOT NULL GROUP BY entrant);

-- In the order of the cases' pages, where failures come first. The details are read run by run,
-- which is how they are stored. Work that was not built at all is left to the overview.
CREATE TEMP TABLE staff_troubles (
    slot INTEGER, comes_last, verdict, student INTEGER, detail,
    PRIMARY KEY (slot, comes_last, verdict, student)) WITHOUT ROWID;
INSERT INTO staff_troubles
SELECT slot, t.verdict IN ('passed', 'needs_gpu', 'not_built', 'not_run'), t.verdict, student,
       iif(t.verdict IN ('not_built', 'not_run'), '',
           (SELECT substr(iif(verdict = 'passed', warning, detail), 1, 160) FROM verdicts
            WHERE run_id = e.run_id AND problem = c.problem AND case_name = c.case_name))
FROM staff_entrants e CROSS JOIN seen_troubles t USING (student) CROSS JOIN seen_cases c USING (slot)
WHERE is_built;

CREATE TEMP TABLE staff_ranked_slots (slot INTEGER PRIMARY KEY);
INSERT INTO staff_ranked_slots SELECT slot FROM seen_cases WHERE ranked;

CREATE TEMP TABLE staff_cases AS
WITH troubles AS (
    SELECT slot, sum(verdict IN ('needs_gpu', 'not_built', 'not_run')) AS untried,
           sum(verdict <> 'passed') AS unpassed, sum(verdict = 'passed') AS warned
    FROM staff_troubles GROUP BY slot),
counts AS (
    SELECT c.*, runs - coalesce(unpassed, 0) AS passed, coalesce(unpassed - untried, 0) AS failed,
           coalesce(untried, 0) + unbuilt AS untried, unbuilt, coalesce(unpassed + warned, 0) AS listed
    FROM seen_cases c JOIN (SELECT count(*) FILTER (WHERE is_built) AS runs,
                                   count(*) FILTER (WHERE NOT is_built) AS unbuilt FROM staff_entrants)
    LEFT JOIN troubles USING (slot))
SELECT *, 100 * passed / nullif(passed + failed, 0) AS percent FROM counts;

-- name: staff_case_keys
SELECT slot AS key FROM seen_cases ORDER BY slot;

-- name: staff_pass_rates
SELECT * FROM staff_cases ORDER BY percent NULLS LAST, slot;

-- name: staff_case
SELECT * FROM staff_cases WHERE slot = :key + 0;

-- name: staff_case_troubles
SELECT student_id, name, team, verdict, verdict = 'passed' AS is_warning, detail
FROM staff_troubles t CROSS JOIN staff_entrants USING (student)
WHERE slot = :slot ORDER BY comes_last, verdict, t.student;

-- name: staff_case_times
SELECT student_id, name, team, rank, measure, rounds, rounds = 0 AS unsteady, kernel_ms,
       ranked_ms * scale AS deciding, coalesce(cycles, median_ms) AS figure,
       reach_ms * scale AS high
FROM staff_entrants e CROSS JOIN seen_results r ON r.student = e.student AND r.slot = :slot
WHERE median_ms IS NOT NULL ORDER BY rank IS NULL, rank, ranked_ms, median_ms, e.student;

-- name: staff_grid_columns
SELECT slot, problem, case_name FROM seen_cases ORDER BY slot;

-- `cells` has a character for each case, and a space for one that passed.
-- name: staff_grid_rows
SELECT student_id, name, team,
       (SELECT group_concat(printf('%*s', gap, letter), '') FROM (
            SELECT slot - coalesce((SELECT max(slot) FROM seen_troubles
                                    WHERE student = e.student AND slot < t.slot
                                      AND verdict <> 'passed'), 0) AS gap,
                   CASE verdict WHEN 'wrong_answer' THEN 'W' WHEN 'crashed' THEN 'C'
                                WHEN 'cuda_error' THEN 'E' WHEN 'timed_out' THEN 'T'
                                WHEN 'out_of_memory' THEN 'M' WHEN 'not_built' THEN '-'
                                ELSE '?' END AS letter
            FROM seen_troubles t WHERE student = e.student AND verdict <> 'passed' ORDER BY slot))
           AS cells
FROM staff_entrants e ORDER BY student;

-- name: staff_ranked_cases
SELECT slot, problem, case_name FROM seen_cases WHERE ranked ORDER BY slot;

-- name: staff_timed_entrants
SELECT * FROM staff_entrants e
WHERE unsteady OR EXISTS (SELECT 1 FROM seen_results WHERE student = e.student AND ranked_ms IS NOT NULL)
ORDER BY student;

-- name: staff_entrant_times
SELECT rank, measure, ranked_ms * scale AS deciding
FROM staff_ranked_slots c LEFT JOIN seen_results r ON r.student = :student AND r.slot = c.slot
ORDER BY c.slot;

-- `reach` is the drift at the plot's top and bottom, in per cent. The checks, in the order in which
-- they were made, are drawn as at most 100 bars, each from the least drift in it to the most.
-- name: staff_control_plots
WITH places AS (
    SELECT gpu, host, count(*) AS checks, round(100 * max(abs(drift)), 1) AS worst,
           max(5, 5 * ceil(20 * max(abs(drift)))) AS reach, min(measured_at) AS first_at,
           max(measured_at) AS last_at
    FROM seen_controls GROUP BY gpu, host),
bars AS (
    SELECT gpu, host, bar, min(drift) AS least, max(drift) AS most
    FROM (SELECT *, ntile(100) OVER (PARTITION BY gpu, host ORDER BY measured_at, rowid) AS bar
          FROM seen_controls)
    GROUP BY gpu, host, bar)
SELECT places.*, (SELECT zone FROM seen_class) AS zone,
       group_concat(printf('M%.1f %.1fV%.1f', 100 * (bar - 0.5) / min(checks, 100),
                           49 - 5000 * most / reach, 51 - 5000 * least / reach), '') AS path
FROM places JOIN bars USING (gpu, host) GROUP BY gpu, host ORDER BY worst DESC, gpu, host;

-- name: staff_roll
SELECT student_id, name FROM seen_students ORDER BY student;
