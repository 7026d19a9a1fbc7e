-- name: queue_add
-- The second statement replaces an upload that waits for its verdicts, or drops its timing.
INSERT INTO queue (receipt_id, token, entrant, turn, state)
SELECT r.id, lower(hex(randomblob(12))), st.entrant,
       coalesce((SELECT min(turn) FROM queue
                 WHERE entrant = st.entrant AND state = 'waiting' AND NOT is_timing), r.id), 'waiting'
FROM receipts r JOIN submissions s ON s.id = r.submission_id JOIN students st ON st.id = s.sender
WHERE r.id = :receipt_id;
UPDATE queue SET state = iif(is_timing, 'done', 'replaced')
WHERE state = 'waiting' AND receipt_id < :receipt_id
  AND entrant = (SELECT entrant FROM queue WHERE receipt_id = :receipt_id);

-- name: queue_replace_older
-- The same for those that have come back to wait.
UPDATE queue AS q SET state = iif(is_timing, 'done', 'replaced')
WHERE state = 'waiting' AND EXISTS (SELECT 1 FROM queue WHERE entrant = q.entrant
                                    AND state = 'waiting' AND receipt_id > q.receipt_id);

-- name: queue_next
SELECT receipt_id FROM queue q
WHERE state = 'waiting' AND not_before <= strftime('%s', 'now') + 0
  AND NOT EXISTS (SELECT 1 FROM queue WHERE entrant = q.entrant AND state = 'running' AND NOT is_timing)
ORDER BY is_timing, turn LIMIT 1;

-- name: queue_take
UPDATE queue SET state = 'running' WHERE receipt_id = :receipt_id;
SELECT receipt_id, token, is_timing, submission_id, file_name, sha256, sender,
       printf('%s %s, %s', sender, sender_name, origin) AS label
FROM queue JOIN receipts r ON r.id = receipt_id JOIN submissions s ON s.id = submission_id
WHERE receipt_id = :receipt_id;

-- name: queue_take_back
UPDATE queue SET state = 'waiting' WHERE state = 'running';

-- name: queue_note_trouble
-- A task that has ended and is still running has left no result. It gets two more tries.
UPDATE queue SET state = iif(troubles < 2, 'waiting', 'failed'), troubles = troubles + 1,
                 not_before = strftime('%s', 'now') + 30 * (troubles + 1)
WHERE token = :token AND is_timing = :is_timing AND state = 'running';

-- name: practice_begin
CREATE TEMP TABLE IF NOT EXISTS practice_options AS SELECT :times AS times;

-- The rest read a result that is attached as `arrival`.

-- name: practice_awaited
SELECT receipt_id, is_timing FROM main.queue JOIN arrival.runs USING (token)
WHERE main.queue.state IN ('waiting', 'running')
  AND is_timing = EXISTS (SELECT 1 FROM arrival.costs WHERE first_round > 0);

-- name: practice_merge_verdicts
INSERT INTO main.practice_runs
SELECT :receipt_id, gpu, toolkit, flags, backend, status, detail, build_log, finished_at
FROM arrival.runs;
INSERT INTO main.practice_verdicts
SELECT :receipt_id, problem, case_name, verdict, detail, warning, output, unranked, NULL
FROM arrival.verdicts;
INSERT INTO main.practice_evidence
SELECT :receipt_id, problem, rule, severity, detail FROM arrival.evidence;
UPDATE main.queue SET state = 'done' WHERE receipt_id = :receipt_id;
UPDATE main.queue SET state = 'waiting', is_timing = 1, troubles = 0, not_before = 0
WHERE receipt_id = :receipt_id AND (SELECT times FROM practice_options)
  AND (SELECT backend FROM arrival.runs) = 'gpu'
  AND EXISTS (SELECT 1 FROM arrival.verdicts v JOIN main.cases c
                     ON (c.problem, c.name) = (v.problem, v.case_name)
              WHERE timed AND verdict = 'passed' AND unranked = ''
                AND NOT EXISTS (SELECT 1 FROM arrival.evidence
                                WHERE severity = 'violation' AND problem IN ('', v.problem)));

-- name: practice_cases_to_time
SELECT v.problem || '/' || case_name AS name
FROM practice_verdicts v JOIN cases c ON (c.problem, c.name) = (v.problem, v.case_name)
WHERE receipt_id = :receipt_id AND timed AND verdict = 'passed' AND unranked = ''
  AND NOT EXISTS (SELECT 1 FROM practice_evidence WHERE receipt_id = :receipt_id
                  AND severity = 'violation' AND problem IN ('', v.problem));

-- name: practice_timed_cases
SELECT DISTINCT problem, case_name
FROM arrival.samples JOIN arrival.verdicts USING (problem, case_name)
WHERE verdict = 'passed' AND unranked = '';

-- name: practice_samples
SELECT round, ms, steady FROM arrival.samples
WHERE problem = :problem AND case_name = :case_name ORDER BY round, call;

-- name: practice_set_time
UPDATE main.practice_verdicts SET median_ms = :median_ms
WHERE (receipt_id, problem, case_name) = (:receipt_id, :problem, :case_name);
INSERT INTO main.practice_times
SELECT :problem, :case_name, sender, :receipt_id,
       printf('%s %s %s %s', c.version, a.gpu, a.toolkit, a.flags), :median_ms
FROM arrival.runs a JOIN main.submissions s ON s.id = a.submission_id
JOIN main.case_versions c ON (c.cases_version, c.problem, c.name) = (a.cases_version, :problem, :case_name)
WHERE true
ON CONFLICT (problem, case_name, sender) DO UPDATE
SET (receipt_id, setting, median_ms) = (excluded.receipt_id, excluded.setting, excluded.median_ms)
WHERE excluded.receipt_id > receipt_id;

-- name: practice_merge_timing
-- What the runner printed, and which element was wrong, would give the secret data away.
UPDATE main.practice_verdicts AS kept
SET unranked = iif(a.verdict = 'passed', a.unranked,
                   'It passed on the public data, but failed when it was timed on secret data (' ||
                   replace(a.verdict, '_', ' ') || ').')
FROM arrival.verdicts a
WHERE (kept.receipt_id, kept.problem, kept.case_name) = (:receipt_id, a.problem, a.case_name)
  AND kept.verdict = 'passed';
UPDATE main.queue SET state = 'done' WHERE receipt_id = :receipt_id;
