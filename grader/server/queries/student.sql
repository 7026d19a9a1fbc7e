-- What students may read. Until the release, nothing here comes from a run of the hidden cases:
-- not a verdict, a total or a status, and under `attempt = best` not even which attempt counts.

-- name: student_views
-- A case that staff have since made hidden is left out.
CREATE TEMP VIEW IF NOT EXISTS public_verdicts AS
SELECT v.*, shape, position FROM practice_verdicts v
CROSS JOIN cases c ON (c.problem, c.name) = (v.problem, v.case_name) WHERE NOT hidden;
-- A deduction that costs nothing is a note. A run cannot see a report that came by itself.
CREATE TEMP VIEW IF NOT EXISTS public_findings AS
SELECT receipt_id, problem, rule, detail,
       iif(severity = 'deduction' AND NOT instr(priced_rules, ' ' || rule || ' '), 'note', severity)
           AS standing
FROM practice_evidence, upload_rules
WHERE NOT (rule = 'archive_format' AND standing = 'note') AND NOT (rule = 'report' AND EXISTS (
    SELECT 1 FROM receipts r CROSS JOIN submissions own ON own.id = r.submission_id
    CROSS JOIN score_documents d ON d.student_id = own.sender
    CROSS JOIN submissions report ON report.id = d.submission_id
    WHERE r.id = receipt_id AND report.has_report));

-- name: receipt_outcome
SELECT CASE
    WHEN status = 'graded' THEN (
        SELECT printf('%d of %d public cases passed', sum(verdict = 'passed'), sum(verdict <> 'needs_gpu'))
               || iif(sum(verdict = 'needs_gpu'), printf(', and %d not checked', sum(verdict = 'needs_gpu')), '')
        FROM public_verdicts WHERE receipt_id = q.receipt_id)
    WHEN status = 'build_failed' THEN 'It did not build: ' || detail
    WHEN status = 'rejected' THEN 'It could not be used: ' || detail
    WHEN state = 'running' THEN 'Running the public cases'
    WHEN state = 'replaced' THEN 'Not run, since a newer upload took its turn'
    WHEN state = 'failed' THEN 'The server could not run it. It is handed in all the same; tell the staff'
    WHEN state = 'waiting' THEN printf('Waiting: number %d in the queue',
        (SELECT count(*) FROM queue WHERE state = 'waiting' AND NOT is_timing AND turn <= q.turn))
    ELSE 'Kept beside your code' END AS outcome
FROM receipts r LEFT JOIN queue q ON q.receipt_id = r.id
LEFT JOIN practice_runs p ON p.receipt_id = r.id WHERE r.id = :receipt_id;

-- name: assignment_page
SELECT student_id, st.team, due_at, :now AS now, :closed AS closed, mib, excuse IS NOT NULL AS excused,
       :is_late AS is_late, :is_late_for_team AS is_late_for_team, :is_withheld AS is_withheld,
       instr(priced_rules, ' archive_format ') AS needs_tar, 0 AS is_document,
       (SELECT value FROM settings WHERE key = 'zone') AS zone,
       CASE u.attempt WHEN 'best' THEN 'Your best attempt counts, as all the cases decide.'
                      WHEN 'first' THEN 'Your first attempt counts. Later ones are only practice.'
                      WHEN 'last' THEN 'Your last attempt counts, even if it does worse.'
                      ELSE 'Your last attempt that is on time counts.' END AS rule,
       :is_late AND u.attempt = 'last' AND sc.submission_id AS late_replaces,
       EXISTS (SELECT 1 FROM cases WHERE timed AND NOT hidden) AS has_board,
       is_released AS shows_grade, iif(is_released, total, NULL) AS total,
       is_released AND total IS NOT NULL AS has_total,
       is_released AND provisional <> '' AS provisional
FROM scores sc JOIN students st ON st.id = student_id, upload_rules u,
     (SELECT EXISTS (SELECT 1 FROM releases) AND NOT :is_withheld AS is_released)
WHERE student_id = :student_id;

-- name: assignment_uploads
-- With the attempts that came another way. Which one counts is not said while it is out of date.
WITH own AS (SELECT * FROM student_receipts WHERE student_id = :student_id),
listed AS (
    SELECT receipt_id, attempt, submission_id FROM own CROSS JOIN receipts r ON r.id = receipt_id
    UNION ALL
    SELECT NULL, number, original_id FROM score_attempts
    WHERE student_id = :student_id AND original_id NOT IN (SELECT submission_id FROM receipts))
SELECT l.receipt_id, l.attempt, s.file_name, coalesce(a.submitted_at, s.submitted_at) AS submitted_at,
       :zone AS zone, s.is_document AS is_report, a.withdrawn,
       iif(s.is_document, s.submitted_at > :due_at + 60 * (SELECT grace_minutes FROM upload_rules),
           NOT a.on_time) AS late,
       iif(l.receipt_id AND s.sender <> :student_id, s.sender_name, NULL) AS mate,
       NOT EXISTS (SELECT 1 FROM listed JOIN submissions ON id = submission_id
                   WHERE attempt IS NULL AND NOT is_document)
       AND iif(:shows_grade + 0,
               l.attempt = (SELECT attempt FROM scores WHERE student_id = :student_id),
               a.preference = 1 AND (SELECT attempt FROM upload_rules) <> 'best') AS counts
FROM listed l CROSS JOIN submissions s ON s.id = l.submission_id
LEFT JOIN score_attempts a ON a.student_id = :student_id AND a.number = l.attempt
ORDER BY coalesce(l.attempt, 1e9) DESC, l.receipt_id DESC;

-- name: receipt_page
SELECT r.id AS receipt_id, s.file_name, s.sha256, r.bytes, s.submitted_at, s.sender, s.sender_name,
       s.is_document AS is_report, p.status, p.build_log, p.gpu,
       p.status = 'graded' AS has_verdicts, p.backend = 'emulator' AS is_emulated,
       q.state IN ('waiting', 'running') AS is_under_way,
       q.state IN ('waiting', 'running') AND NOT is_timing AS awaits_verdicts,
       s.submitted_at > sc.due_at + 60 * (SELECT grace_minutes FROM upload_rules) AS is_late,
       (SELECT value FROM settings WHERE key = 'zone') AS zone
FROM receipts r JOIN submissions s ON s.id = r.submission_id
LEFT JOIN queue q ON q.receipt_id = r.id
LEFT JOIN practice_runs p ON p.receipt_id = r.id
LEFT JOIN scores sc ON sc.student_id = iif(:is_staff, s.sender, :student_id)
WHERE r.id = :receipt_id
  AND (:is_staff OR r.id IN (SELECT receipt_id FROM student_receipts WHERE student_id = :student_id));

-- name: receipt_findings
SELECT problem, standing, detail, coalesce(rule_title, replace(rule, '_', ' ')) AS rule_title, says,
       remedy
FROM public_findings LEFT JOIN rule_words USING (rule) WHERE receipt_id = :receipt_id
ORDER BY standing <> 'violation', problem, rule;

-- name: receipt_failures
-- The cases that did not simply pass, in a group for each problem and verdict.
SELECT problem, verdict, count(*) AS case_count, iif(count(*) = 1, one, many) AS words, advice
FROM public_verdicts JOIN verdict_words USING (verdict)
WHERE receipt_id = :receipt_id AND (verdict <> 'passed' OR warning <> '')
GROUP BY problem, verdict ORDER BY verdict IN ('passed', 'needs_gpu'), problem, verdict;

-- name: receipt_failure_cases
SELECT case_name, shape, detail, warning, output, row_number() OVER (ORDER BY position) = 1 AS is_first
FROM public_verdicts
WHERE receipt_id = :receipt_id AND problem = :problem AND verdict = :verdict
  AND (verdict <> 'passed' OR warning <> '') ORDER BY position;

-- name: receipt_problems
SELECT problem, sum(verdict = 'passed') AS passed, sum(verdict <> 'needs_gpu') AS checked,
       group_concat(iif(verdict = 'passed', case_name, NULL), ', ') AS passed_names
FROM (SELECT * FROM public_verdicts WHERE receipt_id = :receipt_id ORDER BY position) v
JOIN problems p ON p.name = problem GROUP BY problem ORDER BY p.position;

-- name: receipt_times
SELECT problem, case_name, median_ms, unranked, row_number() OVER (ORDER BY problem, position) = 1 AS is_first
FROM public_verdicts WHERE receipt_id = :receipt_id AND (median_ms IS NOT NULL OR unranked <> '')
ORDER BY problem, position;

-- name: receipt_lines
-- The same for a terminal.
SELECT line FROM (
    SELECT 1 AS part, '' AS problem, 0 AS position, rtrim(build_log, char(10)) AS line
    FROM practice_runs WHERE receipt_id = :receipt_id AND status <> 'graded' AND build_log <> ''
    UNION ALL
    SELECT 2, problem, position,
           printf('  %-13s %s/%s', replace(verdict, '_', ' '), problem, case_name)
           || iif(v.detail = '', '', ': ' || v.detail)
           || iif(warning = '', '', char(10) || '                Warning: ' || warning)
    FROM public_verdicts v JOIN practice_runs USING (receipt_id)
    WHERE receipt_id = :receipt_id AND status = 'graded'
    UNION ALL
    SELECT 3, problem, 0, printf('Finding (%s, %s): %s', rule, standing, detail)
    FROM public_findings WHERE receipt_id = :receipt_id)
ORDER BY part, problem, position;

-- name: practice_board_page
SELECT (SELECT entrant FROM students WHERE id = :student_id) AS own_entrant,
       (SELECT pseudonym FROM students WHERE id = :student_id) AS own_pseudonym;

-- name: practice_board_cases
SELECT c.problem, c.name AS case_name, shape FROM cases c JOIN problems p ON p.name = c.problem
WHERE timed AND NOT hidden ORDER BY p.position, c.position;

-- name: practice_board_rows
-- Each entrant's latest time, among those that were taken as the newest was: the leaders, and the
-- reader with their neighbours.
WITH times AS (SELECT * FROM practice_times WHERE problem = :problem AND case_name = :case_name),
latest AS (
    SELECT entrant, pseudonym, median_ms, max(receipt_id) FROM times CROSS JOIN students ON id = sender
    WHERE on_roster AND setting = (SELECT setting FROM times ORDER BY receipt_id DESC LIMIT 1)
    GROUP BY entrant),
placed AS (SELECT *, row_number() OVER (ORDER BY median_ms) AS place FROM latest)
SELECT place, pseudonym, median_ms, entrant = :own_entrant AS is_own FROM placed
WHERE place <= 20 OR abs(place - (SELECT place FROM placed WHERE entrant = :own_entrant)) <= 1
ORDER BY place;

-- name: staff_queue_page
SELECT (SELECT count(*) FROM receipts) AS upload_count,
       (SELECT count(*) FROM queue WHERE state IN ('waiting', 'running') AND NOT is_timing) AS waiting,
       (SELECT count(*) FROM scores WHERE submission_id) AS senders,
       (SELECT count(*) FROM scores WHERE run_id) AS graded,
       (SELECT count(*) FROM students WHERE on_roster) AS enrolled,
       (SELECT value FROM settings WHERE key = 'zone') AS zone;

-- name: staff_queue_troubles
SELECT key AS job, value AS trouble FROM settings WHERE key GLOB 'trouble of *';

-- name: staff_queue_uploads
SELECT r.id AS receipt_id, sender, sender_name, file_name, submitted_at, :zone AS zone
FROM (SELECT * FROM receipts ORDER BY id DESC LIMIT 100) r
CROSS JOIN submissions s ON s.id = submission_id
ORDER BY r.id DESC;
