-- name: read_rosters
SELECT * FROM rosters ORDER BY id;

-- name: read_roster_rows
SELECT * FROM roster_rows WHERE roster_id = :roster_id ORDER BY line;

-- name: read_submissions
SELECT * FROM submissions ORDER BY id;

-- name: read_renames
-- Each is logged by one decision, in the same order.
SELECT * FROM (SELECT *, row_number() OVER (ORDER BY id) AS number FROM renames)
LEFT JOIN (SELECT id AS decision_id, row_number() OVER (ORDER BY id) AS number
           FROM decisions WHERE action = 'rename') USING (number)
ORDER BY id;

-- name: read_decisions
-- A rename's student is from before its intake, which may have renamed other files first.
SELECT *, id IN (SELECT undoes FROM decisions WHERE undoes IS NOT NULL) AS is_undone,
       iif(action = 'rename', 0, id - 1) AS last_decision
FROM decisions ORDER BY id;

-- name: read_pseudonyms
SELECT *, 0 AS last_decision FROM pseudonyms ORDER BY id;

-- name: unseen_work_arrival
SELECT coalesce(max(arrival), 0) FROM unseen_work WHERE is_unread = :is_unread;

-- name: read_problems
SELECT * FROM problems ORDER BY position;

-- name: read_cases
-- Format 1 could rank a public case, which stays so only for the grades that it released.
SELECT problem, name, version, weight, trivial, gpu_only,
       ranked AND (hidden OR cases_version IN (SELECT cases_version FROM releases)) AS ranked
FROM case_versions WHERE cases_version = :cases_version ORDER BY position;

-- name: read_release
SELECT * FROM releases;

-- name: read_runs
WITH last_gradings AS (
    SELECT cases_version, gpu, toolkit, flags, max(id) AS last_grading FROM gradings
    WHERE id <= coalesce((SELECT last_grading_id FROM releases), id)
    GROUP BY cases_version, gpu, toolkit, flags)
SELECT r.id, r.submission_id, status, r.detail, source_digest, judged_for, cases_version,
       iif(backend = 'gpu', gpu, 'emulator') AS gpu, toolkit, flags, last_grading, is_open,
       state = 'proposed' AS is_regrade, state = 'discarded' OR action = 'discard' AS is_discarded,
       iif(action = 'accept', decision_id, 0) AS accepted_by
FROM runs r LEFT JOIN last_gradings USING (cases_version, gpu, toolkit, flags)
LEFT JOIN settlements ON run_id = r.id LEFT JOIN decisions d ON d.id = decision_id
ORDER BY r.id;

-- name: read_unpassed
SELECT run_id, problem, case_name, verdict = 'needs_gpu' AS unchecked
FROM verdicts INDEXED BY verdicts_not_passed WHERE verdict <> 'passed';

-- name: read_untimeable
SELECT run_id, problem, case_name
FROM verdicts INDEXED BY verdicts_unranked WHERE unranked <> '';

-- name: read_timings
SELECT * FROM timings;

-- name: read_evidence
SELECT * FROM evidence;

-- name: read_held_ranks
SELECT * FROM held_ranks
WHERE decision_id = (SELECT max(id) FROM decisions WHERE action IN ('release', 'rerank'));

-- name: read_held_places
SELECT * FROM held_places
WHERE decision_id = (SELECT max(id) FROM decisions WHERE action IN ('release', 'rerank'));
