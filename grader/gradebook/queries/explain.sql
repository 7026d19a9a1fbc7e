-- name: explain_grade
SELECT name, team, status, run_id, detail, total,
       printf('%s, judged in run %d %s%s', file_name, run_id,
              iif(backend = 'gpu', 'on ' || gpu, 'in the emulator'),
              iif(outdated, ', on an older version of the cases', '')) AS origin,
       iif(rank IS NULL, '', printf(', rank %d of %d', rank, 
                                    (SELECT count(DISTINCT entrant) FROM grades WHERE rank)))
           || iif(provisional, ', provisional', '') AS standing
FROM grades WHERE student_id = :student_id;

-- name: explain_cases
SELECT problem || '/' || case_name AS name, verdict, hidden, points, bonus, rank, field,
       median_ms, low_ms, high_ms,
       iif(unranked = '', detail, 'not ranked: ' || unranked) AS remark,
       hidden AND verdict NOT IN ('passed', 'not_built', 'needs_gpu') AS worth_replaying
FROM case_results
WHERE student_id = :student_id AND (SELECT status FROM runs WHERE id = run_id) = 'graded'
ORDER BY position;

-- name: explain_lines
SELECT iif(points IS NULL, '', printf('%.2f', points)) AS amount,
       iif(kind IN ('base', 'bonus'), subject || ' ' || kind, subject) AS heading,
       replace(text, char(10), char(10) || printf('%11s', '')) AS text
FROM explanations WHERE student_id = :student_id ORDER BY position;

-- name: explain_history
SELECT a.submitted_at AS at, 0 AS part, number AS place, NULL AS moment, '' AS reason,
       printf('attempt %d: %s (%s)%s', number,
              coalesce((SELECT file_name FROM renames WHERE submission_id = s.id ORDER BY id DESC),
                       s.file_name),
              iif(sha256 = '', 'unreadable', printf('sha256 %.12s', sha256)),
              iif(withdrawn, ', withdrawn', '')) AS text
FROM score_attempts a JOIN submissions s ON s.id = original_id WHERE student_id = :student_id
UNION ALL
SELECT finished_at, 1, r.id, NULL, '',
       printf('run %d of %sattempt %d %s: %s, %d passed; %s', r.id,
              iif(patch_of IS NULL, '', 'patched '), own.attempt,
              iif(backend = 'gpu', 'on ' || gpu, 'in the emulator'), r.status,
              (SELECT count(*) FROM verdicts WHERE run_id = r.id AND verdict = 'passed'),
              CASE WHEN r.id = sc.run_id THEN 'counts'
                   WHEN own.state = 'valid' THEN 'does not count' ELSE own.state END)
FROM score_runs own JOIN scores sc USING (student_id) JOIN runs r ON r.id = own.run_id
JOIN submissions s ON s.id = r.submission_id
WHERE own.student_id = :student_id
UNION ALL
SELECT decided_at, 2, id, iif(action = 'received', moment, NULL), reason,
       decided_by || ': ' || action || iif(:student_id IS NULL, coalesce(' ' || student_id, ''), '')
       || iif(subject = '' OR action LIKE '%adjust', '',
              ' ' || iif(problem = '', '', problem || '/') || subject)
       || coalesce(':' || line, '') || iif(items = '', '', ' [' || items || ']')
       || iif(severity = '', '', ' (' || severity || ')')
       || CASE WHEN amount IS NULL THEN '' WHEN unit = 'factor' THEN printf(' x%g', amount)
               ELSE printf(' %+g%s', amount, iif(unit = 'percent', '%', '')) END
FROM decisions
WHERE :student_id IS NULL OR action IN ('release', 'rerank')
   OR id IN (SELECT decision_id FROM score_decisions WHERE student_id = :student_id)
ORDER BY at, part, place;

-- name: explain_findings
SELECT f.student_id,
       printf('%s: %s%s', iif(f.problem = '', rule, f.problem || '/' || rule), f.severity,
              iif(f.attempt <> sc.attempt,
                  printf(', in attempt %d, which does not count', f.attempt), '')) AS heading,
       f.detail, staff_detail,
       CASE action WHEN 'raise' THEN 'raised by ' || decided_by
                   WHEN 'confirm' THEN printf('confirmed by %s: %s', decided_by, reason)
                   WHEN 'dismiss' THEN printf('dismissed by %s: %s', decided_by, reason)
       END AS ruling
FROM score_findings f JOIN scores sc ON sc.student_id = f.student_id
LEFT JOIN decisions d ON d.id = f.ruling_id
WHERE :student_id IS NULL OR f.student_id = :student_id
ORDER BY f.student_id, f.attempt, f.problem, rule;
