-- name: score_choose_gpu
-- A release holds the model too: a change of it would take everybody's bonus away.
INSERT OR REPLACE INTO settings (key, value)
SELECT 'ranking_gpu', coalesce(
    nullif(?1, ''),
    (SELECT value FROM settings WHERE key = 'ranking_gpu' AND EXISTS (SELECT 1 FROM held_ranks)),
    (SELECT gpu FROM scores JOIN runs ON id = run_id WHERE backend = 'gpu' AND status = 'graded'
     GROUP BY gpu ORDER BY count(*) DESC, min(id) LIMIT 1));

-- name: score_bar_from_ranks
UPDATE entry_problems AS ep SET unranked = CASE
    WHEN withheld THEN 'a violation withholds it'
    WHEN too_late THEN 'the work came too late to count'
    WHEN backend = 'emulator' THEN 'the emulator does not measure speed'
    WHEN ?1 AND failed THEN 'only those who pass the whole problem are ranked'
    WHEN gpu <> value THEN printf('it was timed on %s, and the class on %s', gpu, value)
    ELSE '' END
FROM entries e JOIN runs r ON r.id = e.run_id JOIN settings ON key = 'ranking_gpu'
WHERE e.submission_id = ep.submission_id;

-- name: score_entrants
SELECT run_id, median_ms, low_ms, high_ms, rounds, h.rank, h.field
FROM scores CROSS JOIN entry_problems USING (submission_id)
CROSS JOIN timings USING (run_id, problem)
CROSS JOIN verdicts v USING (run_id, problem, case_name)
LEFT JOIN held_ranks h USING (run_id, problem, case_name)
WHERE problem = ?1 AND case_name = ?2 AND entry_problems.unranked = ''
  AND verdict = 'passed' AND v.unranked = '';

-- name: score_add_rank
INSERT INTO case_ranks (run_id, problem, case_name, rank, field, bonus)
VALUES (?1, ?2, ?3, ?4, ?5, ?6);

-- name: score_hold_ranks
INSERT OR IGNORE INTO held_ranks (run_id, problem, case_name, rank, field)
SELECT run_id, problem, case_name, rank, field FROM case_ranks
WHERE EXISTS (SELECT 1 FROM settings WHERE key = 'released_at');
