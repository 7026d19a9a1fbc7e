-- name: count_proposals
SELECT count(*) FROM score_runs WHERE state = 'proposed';

-- name: list_proposals
SELECT student_id, 'run ' || group_concat(run_id, ', ') AS runs FROM score_runs
WHERE state = 'proposed' AND (:student_id IS NULL OR student_id = :student_id) GROUP BY student_id;

-- name: has_unsettled_runs
-- A teammate may have come first.
SELECT count(*) FROM score_runs
WHERE student_id = :student_id AND state = 'proposed'
  AND run_id NOT IN (SELECT run_id FROM settlements);

-- name: settle_runs
INSERT INTO settlements
SELECT run_id, :decision_id FROM score_runs WHERE student_id = :student_id AND state = 'proposed';

-- name: count_powerless_proposals
SELECT count(*) FROM score_runs s JOIN runs new ON new.id = s.run_id
JOIN score_attempts a ON (a.student_id, a.number) = (s.student_id, s.attempt)
JOIN runs old ON old.id = a.run_id
WHERE s.state = 'proposed' AND new.backend = 'emulator' AND old.backend = 'gpu';
