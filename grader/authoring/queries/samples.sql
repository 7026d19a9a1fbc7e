-- What samples and the starter got. The first three have one row, also for an unknown student.

-- name: sample_grade
SELECT max(status) AS status, max(detail) AS detail, max(backend) = 'emulator' AS emulated
FROM grades WHERE student_id = :student_id;

-- name: sample_findings
-- What the emulator's checks find need not be stated.
SELECT group_concat(DISTINCT iif(:severity = 'violation', problem, rule)) AS names, max(detail) AS detail
FROM findings WHERE student_id = :student_id AND severity = :severity AND rule <> 'late'
  AND (rule NOT IN ('race', 'uninitialised', 'out_of_bounds') OR instr(:stated, rule));

-- name: sample_verdict
SELECT max(verdict) AS verdict, max(detail) AS detail
FROM case_results WHERE student_id = :student_id AND problem = :problem AND case_name = :case_name;

-- Where nobody has a rank, nothing was timed.
-- name: sample_not_ahead
SELECT problem || '/' || case_name AS name, own.median_ms AS own_ms, other.median_ms AS other_ms
FROM case_results own JOIN case_results other USING (problem, case_name)
WHERE own.student_id = :fast AND other.student_id = :slow AND own.ranked
  AND (own.rank < other.rank) IS NOT TRUE AND EXISTS (SELECT 1 FROM case_ranks WHERE rank)
ORDER BY own.position;

-- name: sample_scoring_passes
SELECT problem || '/' || case_name AS name FROM case_results
WHERE student_id = :student_id AND verdict = 'passed' AND NOT trivial ORDER BY position;
