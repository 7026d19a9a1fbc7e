-- name: list_warnings
SELECT detail AS text FROM class_notes WHERE kind = 'warning'
UNION ALL
SELECT printf('nobody has said when the work of %d student(s) came in, so it costs no late day',
              students)
FROM (SELECT count(DISTINCT student_id) AS students FROM score_attempts
      WHERE preference IS NOT NULL AND due_at IS NOT NULL AND submitted_at IS NULL)
WHERE students
UNION ALL
SELECT printf('%d student(s) were timed on %s, and have no ranks until they are regraded on %s',
              count(*), gpu, value)
FROM grades JOIN settings ON key = 'ranking_gpu'
WHERE backend = 'gpu' AND status = 'graded' AND gpu <> value GROUP BY gpu
UNION ALL
SELECT printf('%d student(s) have a time without a rank, since %s; %s', count(DISTINCT student_id),
              unranked, iif(EXISTS (SELECT 1 FROM releases),
                            'once all have a run like theirs, `cugrade rerank` ranks them together',
                            '`make grade` times everybody alike'))
FROM case_ranks WHERE unranked LIKE '% another %' GROUP BY unranked
UNION ALL
SELECT printf('%d student(s) were judged on an older version of the cases; `cugrade regrade` ' ||
              'judges them on this one', students)
FROM (SELECT count(*) AS students FROM scores WHERE outdated) WHERE students
UNION ALL
SELECT printf('%d student(s) with no upload are pending: %s', count(*), detail)
FROM scores WHERE status = 'pending' AND submission_id IS NULL AND excuse IS NULL GROUP BY detail
UNION ALL
SELECT printf('%d released grade(s) are still pending or provisional', students)
FROM releases, (SELECT count(*) AS students FROM scores
                WHERE (status = 'pending' OR provisional <> '') AND excuse IS NULL)
WHERE students
UNION ALL
SELECT 'the grading had not ended when the ranks were held, so they lack its further rivals and ' ||
       'rounds; run `cugrade rerank` when it has'
FROM releases WHERE EXISTS (SELECT 1 FROM runs JOIN counting_runs ON id = run_id
                            WHERE is_open AND state <> 'proposed' AND id <= last_run_id)
UNION ALL
SELECT printf('a regrade of %d submission(s) does not count yet; see `cugrade diff`', submissions)
FROM (SELECT count(DISTINCT submission_id) AS submissions
      FROM score_runs s JOIN runs ON id = run_id WHERE s.state = 'proposed')
WHERE submissions;
