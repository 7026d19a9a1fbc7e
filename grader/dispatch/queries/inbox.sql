-- A worker's result has the full schema and one run, number 1, whose submission is not there.

-- name: inbox_add_run
INSERT INTO runs (id, token, submission_id, state, archive_sha256, cases_version, flags, toolkit,
                  backend, gpu, host, status, detail, build_log, finished_at, judged_for)
VALUES (1, :token, nullif(:submission_id, 0), iif(:proposed, 'proposed', 'accepted'), :sha256,
        :cases_version, :flags, :toolkit, :backend, :gpu, :host, :status, :detail, :build_log,
        strftime('%s', 'now'), :judged_for);

-- name: inbox_add_verdict
INSERT INTO verdicts (run_id, problem, case_name, verdict, detail, warning, output, unranked)
VALUES (1, :problem, :case_name, :verdict, :detail, :warning, :output, :unranked);

-- name: inbox_add_sample
INSERT INTO samples (run_id, problem, case_name, round, call, ms, steady)
VALUES (1, :problem, :case_name, :round, :call, :ms, :steady);

-- name: inbox_add_profile
INSERT INTO profiles
VALUES (1, :problem, :case_name, :kernel_ms, :copy_ms, :allocation_ms, :host_ms, :launches);

-- name: inbox_add_remark
INSERT INTO remarks VALUES (1, :problem, :case_name, :text);

-- name: inbox_add_measure
INSERT INTO measures VALUES (1, :problem, :case_name, :name, :per_ms);

-- name: inbox_add_rate
INSERT INTO rates VALUES (1, :problem, :case_name, :unit, :at_1_ms, nullif(:peak, 0), :peak_name);

-- name: inbox_add_baseline
INSERT INTO baselines VALUES (1, :problem, :case_name, :one_ms, :all_ms, :threads, :estimated);

-- name: inbox_add_evidence
INSERT OR IGNORE INTO evidence VALUES (1, :problem, :rule, :severity, :detail);

-- name: inbox_add_source
INSERT OR IGNORE INTO sources VALUES (1, :path, :content);

-- name: inbox_add_file
INSERT INTO handed_in VALUES (1, :path, :bytes, :text, :document);

-- name: inbox_add_drift
INSERT INTO controls SELECT finished_at, host, gpu, :drift FROM runs;

-- name: inbox_add_control_case
INSERT INTO control_cases VALUES (1, :problem, :case_name, :usual_ms);

-- name: inbox_add_cost
INSERT INTO costs VALUES (1, :first_round, :phase, :ms);

-- name: result_is_whole
SELECT (SELECT count(*) FROM runs) = 1 AND (SELECT * FROM pragma_quick_check LIMIT 1) = 'ok';

-- name: attach_result
ATTACH :path AS arrival;

-- name: detach_result
DETACH arrival;

-- name: merge_result
-- Further rounds arrive under their run's token, so they add samples and little else.
INSERT OR IGNORE INTO main.runs (token, submission_id, state, archive_sha256, cases_version, flags,
                                 toolkit, backend, gpu, host, status, detail, build_log, finished_at,
                                 judged_for, is_open)
SELECT token, submission_id, state, archive_sha256, cases_version, flags, toolkit, backend, gpu,
       host, status, detail, build_log, finished_at, judged_for, 1
FROM arrival.runs
WHERE submission_id IS NULL OR submission_id IN (SELECT id FROM main.submissions);

CREATE TEMP TABLE IF NOT EXISTS merging (id INTEGER);
DELETE FROM merging;
INSERT INTO merging
SELECT r.id FROM main.runs r JOIN arrival.runs a USING (token)
WHERE NOT EXISTS (SELECT 1 FROM main.costs c JOIN arrival.costs USING (first_round)
                  WHERE c.run_id = r.id);

INSERT OR IGNORE INTO main.verdicts
SELECT id, problem, case_name, verdict, detail, warning, output, unranked
FROM merging, arrival.verdicts;

-- Who is timed further depends on the neighbours, so a failure there must not cost base points.
UPDATE main.verdicts AS kept
SET unranked = iif(a.verdict = 'passed', a.unranked,
                   'It passed at first, but failed in a later round of timing (' ||
                   replace(a.verdict, '_', ' ') || ').')
FROM merging, arrival.verdicts a
WHERE kept.run_id = merging.id AND kept.problem = a.problem AND kept.case_name = a.case_name
  AND kept.verdict = 'passed' AND (a.verdict <> 'passed' OR a.unranked <> '');

INSERT OR IGNORE INTO main.samples
SELECT id, problem, case_name, round, call, ms, steady FROM merging, arrival.samples;
INSERT OR IGNORE INTO main.profiles
SELECT id, problem, case_name, kernel_ms, copy_ms, allocation_ms, host_ms, launches
FROM merging, arrival.profiles;
INSERT OR IGNORE INTO main.remarks SELECT id, problem, case_name, text FROM merging, arrival.remarks;
INSERT OR IGNORE INTO main.measures
SELECT id, problem, case_name, name, per_ms FROM merging, arrival.measures;
INSERT OR IGNORE INTO main.rates
SELECT id, problem, case_name, unit, at_1_ms, peak, peak_name FROM merging, arrival.rates;
INSERT OR IGNORE INTO main.baselines
SELECT id, problem, case_name, one_ms, all_ms, threads, estimated FROM merging, arrival.baselines;
INSERT OR IGNORE INTO main.evidence
SELECT id, problem, rule, severity, detail FROM merging, arrival.evidence;
INSERT OR IGNORE INTO main.sources SELECT id, path, content FROM merging, arrival.sources;
INSERT OR IGNORE INTO main.handed_in
SELECT id, path, bytes, text, document FROM merging, arrival.handed_in;
INSERT INTO main.controls SELECT c.* FROM merging, arrival.controls c;
INSERT INTO main.control_cases
SELECT id, problem, case_name, usual_ms FROM merging, arrival.control_cases;
INSERT INTO main.costs SELECT id, first_round, phase, ms FROM merging, arrival.costs;

UPDATE main.submissions SET trouble = '' WHERE id = (SELECT submission_id FROM arrival.runs);
DELETE FROM main.timings WHERE run_id = (SELECT id FROM merging);
SELECT id FROM merging;

-- name: has_run
SELECT count(*) FROM runs WHERE token = :token;

-- name: cases_with_samples
SELECT problem, case_name, max(steady) AS steady
FROM main.samples JOIN main.verdicts USING (run_id, problem, case_name)
WHERE run_id = :run_id AND unranked = '' GROUP BY problem, case_name;

-- name: samples_of_case
SELECT round, ms, steady FROM main.samples
WHERE run_id = :run_id AND problem = :problem AND case_name = :case_name ORDER BY round, call;

-- name: set_timing
INSERT INTO main.timings
VALUES (:run_id, :problem, :case_name, :median_ms, :low_ms, :high_ms, :rounds, :second_slowest_ms);
