-- name: record_assignment
INSERT OR REPLACE INTO settings (key, value)
VALUES ('title', :title), ('timing', :timing), ('cases_version', :cases_version), ('zone', :zone);
DELETE FROM problems;

-- name: record_problem
INSERT INTO problems VALUES (:name, :position, :points, :bonus);

-- name: record_case
INSERT OR REPLACE INTO case_versions
VALUES (:cases_version, :problem, :name, :position, :version, :hidden, :timed, :ranked, :gpu_only,
        :trivial, :weight, :shape);

-- name: carry_weights_back
UPDATE case_versions AS v SET weight = c.weight, trivial = c.trivial FROM cases c
WHERE (c.problem, c.name) = (v.problem, v.name) AND (c.weight, c.trivial) <> (v.weight, v.trivial);

-- name: next_new_run
SELECT id FROM runs WHERE id > :after AND source_digest IS NULL ORDER BY id LIMIT 1;

-- name: run_sources
-- A file that is larger than a run may keep is from format 1, and stands here by its length.
SELECT iif(length(content) > 4194304, length(content), content) AS content
FROM sources WHERE rowid IN (SELECT rowid FROM sources WHERE run_id = :run_id)
ORDER BY length(sources.content), 1;

-- name: sum_up_run
-- A version that was never recorded, as format 1 recorded only the last, is known by its runs.
INSERT INTO case_versions
SELECT cases_version, problem, case_name, row_number() OVER (), cases_version, 1,
       median_ms IS NOT NULL, median_ms IS NOT NULL, median_ms IS NOT NULL, 0, 1, ''
FROM runs r JOIN verdicts ON run_id = id LEFT JOIN timings USING (run_id, problem, case_name)
WHERE id = :run_id AND submission_id IS NOT NULL
  AND NOT EXISTS (SELECT 1 FROM case_versions WHERE cases_version = r.cases_version);

-- Scoring takes a case to have passed unless a verdict says otherwise, so none may be absent.
INSERT OR IGNORE INTO verdicts
SELECT id, problem, name, 'needs_gpu', 'the case was not run', '', '', ''
FROM runs JOIN case_versions USING (cases_version) WHERE id = :run_id AND submission_id IS NOT NULL;

UPDATE runs SET source_digest = :source_digest WHERE id = :run_id;

-- name: note_grading
INSERT INTO gradings (cases_version, gpu, toolkit, flags)
SELECT :cases_version, :gpu, :toolkit, :flags
EXCEPT SELECT cases_version, gpu, toolkit, flags FROM gradings
WHERE id = (SELECT max(id) FROM gradings);

-- name: close_runs
UPDATE runs SET is_open = 0 WHERE is_open;
