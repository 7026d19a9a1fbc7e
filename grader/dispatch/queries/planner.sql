-- In these, ?1 is the cases' version, ?2 the GPU's model or NULL for the emulator, ?3 the toolkit
-- and ?4 the flags.

-- name: submissions_to_judge
-- The emulator has nothing to add to any run from a GPU. A discarded run still shows that the work
-- was done, or every grading would propose it again.
SELECT w.*,
       EXISTS (SELECT 1 FROM runs r WHERE r.submission_id = w.submission_id
               AND (?2 IS NULL AND r.backend = 'gpu' AND r.state = 'accepted'
                    OR r.cases_version = ?1 AND r.gpu = coalesce(?2, 'emulator')
                       AND r.toolkit = ?3 AND r.flags = ?4)) AS is_current,
       c.run_id IS NOT NULL AS has_run,
       coalesce(counted.backend = 'gpu' AND counted.finished_at <=
                (SELECT value + 0 FROM settings WHERE key = 'released_at'), 0) AS has_released_run
FROM wanted_submissions w
LEFT JOIN current_runs c USING (submission_id) LEFT JOIN runs counted ON counted.id = c.run_id
ORDER BY w.student_id, w.submission_id;

-- name: field_of_case
-- Those who passed case ?6 of problem ?5 and can be timed on this machine.
WITH entrants AS (
    SELECT run_id FROM counting_runs
    UNION SELECT max(id) FROM runs WHERE state = 'proposed' GROUP BY submission_id)
SELECT r.token, r.submission_id, r.state = 'proposed' AS proposed,
       coalesce(r.finished_at <= (SELECT value + 0 FROM settings WHERE key = 'released_at'), 0)
           AS held,
       s.student_id, st.name, s.file_name, s.sha256, t.median_ms, t.low_ms, t.high_ms, t.rounds,
       1 + max((SELECT coalesce(max(round), 0) FROM samples WHERE run_id = r.id),
               (SELECT coalesce(max(first_round), 0) FROM costs WHERE run_id = r.id)) AS next_round
FROM entrants e JOIN runs r ON r.id = e.run_id
JOIN submissions s ON s.id = r.submission_id JOIN students st ON st.id = s.student_id
JOIN verdicts v ON v.run_id = r.id AND v.problem = ?5 AND v.case_name = ?6
LEFT JOIN timings t ON t.run_id = r.id AND t.problem = ?5 AND t.case_name = ?6
WHERE r.cases_version = ?1 AND r.gpu = ?2 AND r.toolkit = ?3 AND r.flags = ?4
  AND v.verdict = 'passed' AND v.unranked = ''
ORDER BY r.id;

-- name: staff_run
-- The newest run of the staff's sources ?5, with its control if it has one.
SELECT r.id, c.problem, c.case_name, c.usual_ms AS median_ms
FROM runs r LEFT JOIN control_cases c ON c.run_id = r.id
WHERE submission_id IS NULL AND cases_version = ?1 AND gpu = ?2 AND toolkit = ?3 AND flags = ?4
  AND archive_sha256 = ?5
ORDER BY r.id DESC LIMIT 1;

-- name: set_trouble
UPDATE submissions SET trouble = ?2 WHERE id = ?1;

-- name: set_trouble_of_pending
UPDATE submissions SET trouble = ?1
WHERE id IN (SELECT submission_id FROM wanted_submissions)
  AND id NOT IN (SELECT submission_id FROM current_runs);

-- name: count_unsteady_times
SELECT count(*) FROM counting_runs JOIN timings USING (run_id) WHERE rounds = 0;

-- name: has_unjudged_submissions
SELECT EXISTS (SELECT 1 FROM wanted_submissions
               WHERE submission_id NOT IN (SELECT submission_id FROM runs
                                           WHERE submission_id IS NOT NULL));

-- name: counting_upload
SELECT w.* FROM counting_runs c JOIN wanted_submissions w USING (submission_id)
WHERE c.student_id = ?1;
