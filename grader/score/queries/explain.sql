-- name: explain_grade
SELECT name, status, run_id, detail, total,
       printf('%s, judged in run %d %s%s', file_name, run_id,
              iif(backend = 'gpu', 'on ' || gpu, 'in the emulator'),
              iif(outdated, ', on an older version of the cases', '')) AS origin,
       iif(rank IS NULL, '', printf(', rank %d of %d', rank, (SELECT count(rank) FROM scores)))
           || iif(provisional, ', provisional', '') AS standing
FROM grades WHERE student_id = ?1;

-- name: explain_cases
SELECT problem || '/' || case_name AS name, verdict, hidden, points, bonus, rank, field,
       median_ms, low_ms, high_ms,
       iif(unranked = '', detail, 'not ranked: ' || unranked) AS remark,
       hidden AND verdict NOT IN ('passed', 'not_built', 'needs_gpu') AS worth_replaying
FROM case_results
WHERE student_id = ?1 AND (SELECT status FROM runs WHERE id = run_id) = 'graded'
ORDER BY position;

-- name: explain_lines
SELECT iif(points IS NULL, '', printf('%.2f', points)) AS amount,
       iif(kind IN ('base', 'bonus'), subject || ' ' || kind, subject) AS heading, text
FROM explanations WHERE student_id = ?1 ORDER BY position;

-- name: explain_history
WITH own AS (
    SELECT s.*, a.number FROM submissions s
    JOIN attempts a ON a.student_id = ?1 AND a.original_id = coalesce(s.patch_of, s.id)
    WHERE s.student_id = ?1)
SELECT submitted_at AS at, 0 AS part, number AS place,
       printf('attempt %d: %s (sha256 %.12s)', number, file_name, sha256) AS text
FROM own WHERE patch_of IS NULL
UNION ALL
SELECT finished_at, 1, r.id,
       printf('run %d of %sattempt %d %s: %s, %d passed; %s', r.id,
              iif(patch_of IS NULL, '', 'patched '), number,
              iif(backend = 'gpu', 'on ' || gpu, 'in the emulator'), status,
              (SELECT count(*) FROM verdicts WHERE run_id = r.id AND verdict = 'passed'),
              CASE WHEN r.id IN (SELECT run_id FROM scores WHERE student_id = ?1) THEN 'counts'
                   WHEN state = 'accepted' THEN 'does not count' ELSE state END)
FROM own JOIN runs r ON r.submission_id = own.id
UNION ALL
SELECT decided_at, 2, id,
       decided_by || ': ' || action || iif(?1 IS NULL, coalesce(' ' || student_id, ''), '')
       || iif(subject = '' OR action = 'adjust', '',
              ' ' || iif(problem = '', '', problem || '/') || subject)
       || iif(severity = '', '', ' (' || severity || ')')
       || iif(points IS NULL, '', printf(' %+g', points)) || iif(reason = '', '', ': ' || reason)
FROM decisions WHERE ?1 IS NULL OR student_id IS NULL OR student_id = ?1
ORDER BY at, part, place;

-- name: explain_findings
SELECT f.student_id,
       printf('%s: %s%s', iif(f.problem = '', rule, f.problem || '/' || rule), f.severity,
              iif(e.submission_id <> sc.submission_id,
                  printf(', in attempt %d, which does not count', e.number), '')) AS heading,
       f.detail, staff_detail,
       CASE action WHEN 'raise' THEN 'raised by ' || decided_by
                   WHEN 'confirm' THEN printf('confirmed by %s: %s', decided_by, reason)
                   WHEN 'dismiss' THEN printf('dismissed by %s: %s', decided_by, reason)
       END AS ruling
FROM entry_findings f JOIN scores sc ON sc.student_id = f.student_id
LEFT JOIN entries e ON e.submission_id = f.submission_id LEFT JOIN decisions d ON d.id = f.ruling_id
WHERE ?1 IS NULL OR f.student_id = ?1
ORDER BY f.student_id, e.number, f.problem, rule;
