-- What the costly reports are made from; update.h says how it is used. Whatever a student's page or
-- a part about the runs shows must change one of these when it changes.

-- The library's version has a say in how numbers are written.
-- name: facts_of_class
SELECT *, sqlite_version() AS library,
       (SELECT group_concat(json_array(label, most)) FROM seen_criteria) AS maxima
FROM seen_class;

-- name: facts_of_cases
SELECT * FROM seen_cases JOIN seen_problems USING (problem) ORDER BY slot;

-- Further timing adds profiles, baselines and remarks to a run, but never changes one.
-- name: facts_of_staff_runs
SELECT s.*, (SELECT token FROM runs WHERE id = s.run_id) AS token,
       (SELECT count(*) FROM profiles WHERE run_id = s.run_id) AS profiles,
       (SELECT count(*) FROM baselines WHERE run_id = s.run_id) AS baselines
FROM seen_staff_runs s ORDER BY gpu, slot;

-- page_facts is for the student's own pages. runs_facts and facts_of_results are for the parts.
-- A run's timings change as a round is merged, which may be before it is scored.
-- name: facts_of_students
SELECT student_id, rank,
       json_array(student_id, revision, run_token, rank IS NULL,
                  (SELECT total(rounds + median_ms + low_ms + high_ms) FROM timings
                   WHERE run_id = s.run_id),
                  (SELECT count(*) FROM profiles WHERE run_id = s.run_id),
                  (SELECT count(*) FROM remarks WHERE run_id = s.run_id)) AS page_facts,
       json_array(student_id, name, team, entrant, pseudonym, provisional, run_token, bonus)
           AS runs_facts
FROM seen_students s ORDER BY student;

-- name: facts_of_results
SELECT json_group_array(json_array(slot, rank, median_ms, low_ms, high_ms, kernel_ms, measure,
                                   cycles, tied, rounds, ranked_ms + reach_ms)) AS results
FROM seen_results WHERE student = :student
UNION ALL
SELECT group_concat(slot || verdict) FROM seen_troubles WHERE student = :student;
