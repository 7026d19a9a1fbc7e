-- name: runs_to_time
-- Those that passed the case on this testbed, and whose time in it could be ranked.
SELECT id, token,
       1 + max((SELECT coalesce(max(round), 0) FROM samples WHERE run_id = r.id),
               (SELECT coalesce(max(first_round), 0) FROM costs WHERE run_id = r.id)) AS next_round
FROM runs r JOIN verdicts v ON (v.run_id, v.problem, v.case_name) = (r.id, :problem, :case_name)
WHERE (cases_version, gpu, toolkit, flags) = (:cases_version, :gpu, :toolkit, :flags)
  AND verdict = 'passed' AND unranked = ''
ORDER BY id;

-- name: staff_run
-- The newest run of the staff's sources, with its control if it has one.
SELECT r.id, c.problem, c.case_name, c.usual_ms AS median_ms
FROM runs r LEFT JOIN control_cases c ON c.run_id = r.id
WHERE submission_id IS NULL AND archive_sha256 = :hash
  AND (cases_version, gpu, toolkit, flags) = (:cases_version, :gpu, :toolkit, :flags)
ORDER BY r.id DESC LIMIT 1;

-- name: time_alone
SELECT total(iif(phase = 'timed', ms, 0)) AS timing_ms, total(iif(phase = 'retry', ms, 0)) AS failures_ms
FROM costs JOIN runs ON id = run_id WHERE token = :token AND backend = 'gpu' AND first_round = 0;

-- name: set_trouble
UPDATE submissions SET trouble = :trouble WHERE id = :submission_id;

-- name: set_trouble_of_pending
UPDATE submissions SET trouble = :trouble
WHERE id IN (SELECT submission_id FROM wanted_submissions) AND sha256 <> ''
  AND NOT EXISTS (SELECT 1 FROM runs WHERE submission_id = submissions.id);

-- name: count_steady_rounds
SELECT coalesce(sum(rounds), 0) FROM timings;
