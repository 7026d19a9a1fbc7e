-- The staff's page about one student.

-- What the page needs besides report_student. While this reads the database, the page's other
-- queries need not take its lock one by one.
-- name: staff_student_frame
SELECT p.*, t.*, zone, '../' AS up, :student IN staff_unsteady AS unsteady,
       :status = 'pending' AS is_pending, :status = 'graded' AS is_graded,
       replace(:status, 'build_failed', 'not built') AS status_words,
       :status = 'pending' OR EXISTS (SELECT 1 FROM seen_findings WHERE student = :student)
           OR EXISTS (SELECT 1 FROM staff_previews WHERE student = :student AND action = 'accept')
           OR EXISTS (SELECT 1 FROM seen_appeals WHERE student = :student) AS has_matters,
       EXISTS (SELECT 1 FROM seen_comments WHERE student = :student) AS has_comments,
       EXISTS (SELECT 1 FROM handed_in WHERE run_id = r.id) AS has_files,
       (SELECT problem || '/' || case_name FROM seen_cases WHERE slot = failed_slot) AS first_failure,
       archive_sha256, cases_version, flags, toolkit, host, finished_at, build_log
FROM (SELECT total(verdict IN ('not_built', 'needs_gpu', 'not_run')) AS untried,
             min(slot) FILTER (WHERE verdict NOT IN ('passed', 'not_built', 'needs_gpu', 'not_run'))
                 AS failed_slot
      FROM seen_troubles WHERE student = :student) t
CROSS JOIN staff_paths p CROSS JOIN seen_class LEFT JOIN runs r ON r.id = :run_id;

-- name: staff_mates
SELECT mate_id, mate_name FROM staff_mates WHERE student = :student ORDER BY mate_id;

-- name: staff_student_findings
SELECT f.*, zone, iif(problem = '', rule, problem || '/' || rule) AS finding_name,
       (student, problem, rule) IN staff_open_findings AS is_open
FROM seen_findings f, seen_class WHERE student = :student
ORDER BY NOT is_open, severity DESC, problem, rule;

-- name: staff_pairs
SELECT * FROM staff_pairs
WHERE student = :student AND (:rule = 'similar' OR :rule = 'identical' AND is_identical)
ORDER BY share DESC, page LIMIT 10;

-- name: staff_rulings
SELECT * FROM staff_previews
WHERE student = :student AND problem = :problem AND rule = :rule ORDER BY action;

-- name: staff_proposal
SELECT * FROM staff_previews WHERE student = :student AND action = 'accept';

-- name: staff_withdrawal
SELECT p.*, number FROM staff_previews p JOIN staff_attempts USING (student)
WHERE student = :student AND action = 'withdraw' AND is_counting;

-- name: staff_absence
SELECT * FROM staff_previews WHERE student = :student AND action = 'missing';

-- name: staff_lines
SELECT iif(kind IN ('base', 'bonus'), subject || ' ' || kind,
           coalesce(rule_title, replace(subject, '_', ' '))) AS heading,
       points, points IS NOT NULL AS counts, text, most
FROM seen_explanations e LEFT JOIN rule_words ON rule = subject AND kind <> 'mark'
LEFT JOIN seen_criteria ON label = subject AND kind = 'mark'
WHERE student = :student ORDER BY e.position;

-- name: staff_comments
SELECT c.*, zone FROM seen_comments c, seen_class WHERE student = :student
ORDER BY attempt DESC NULLS FIRST, path, line, id;

-- name: staff_student_appeals
SELECT a.*, zone, answer IS NULL AS waits FROM seen_appeals a, seen_class
WHERE student = :student ORDER BY id;

-- name: staff_student_times
SELECT r.slot, problem, case_name, measure, rank AS case_rank, field, unranked,
       iif(rank OR rounded_bonus, rounded_bonus, NULL) AS case_bonus, rounds = 0 AS unsteady, r.kernel_ms,
       ranked_ms * r.scale AS deciding,
       coalesce(cycles, r.median_ms) AS figure, r.median_ms / s.median_ms AS ratio
FROM seen_results r CROSS JOIN seen_cases c USING (slot)
LEFT JOIN seen_staff_runs s ON s.slot = r.slot AND s.gpu = :gpu
WHERE student = :student AND (r.median_ms IS NOT NULL OR unranked <> '') AND ranked
ORDER BY r.slot;

-- name: staff_student_troubles
SELECT r.slot, c.problem, c.case_name, hidden, shape, r.verdict, detail, warning, output
FROM seen_troubles r CROSS JOIN seen_cases c USING (slot)
CROSS JOIN verdicts v ON v.run_id = :run_id AND v.problem = c.problem AND v.case_name = c.case_name
WHERE student = :student AND r.verdict NOT IN ('not_built', 'needs_gpu') ORDER BY r.slot;

-- name: staff_student_untried
SELECT verdict, count(*) AS cases, count(*) = 1 AS is_one, one, many
FROM seen_troubles CROSS JOIN verdict_words USING (verdict)
WHERE student = :student AND verdict IN ('not_built', 'needs_gpu', 'not_run') GROUP BY verdict;

-- name: staff_attempts
SELECT a.*, zone, :results_path || '/uploads/' || sha256 AS upload_path
FROM staff_attempts a, seen_class
WHERE student = :student ORDER BY number DESC;

-- The name of the copy is ours, so that it cannot be a page's.
-- name: staff_extras
SELECT upload_name, sha256, :results_path || '/uploads/' || sha256 AS upload_path,
       iif(upload_name LIKE '%.pdf', 'report.pdf', 'document') AS copy_name
FROM staff_extras WHERE student = :student ORDER BY id DESC;

-- name: staff_files
SELECT path, bytes, document FROM handed_in WHERE run_id = :run_id
ORDER BY document IS NULL, path LIMIT 1000;

-- name: staff_documents
SELECT path, document FROM handed_in WHERE run_id = :run_id AND document IS NOT NULL
ORDER BY path LIMIT 5;

-- name: staff_written_notes
SELECT path, text FROM handed_in WHERE run_id = :run_id AND length(text) ORDER BY path;

-- name: staff_decisions
SELECT d.*, zone FROM staff_decisions d, seen_class WHERE student = :student ORDER BY id;

-- A page stays small: files beyond the first 500 kB have no content here. The .cu files are counted
-- first, from the smallest. length() is the only function that does not load the whole of a blob.
-- name: staff_sources
SELECT path, bytes, too_large,
       iif(too_large, NULL, (SELECT content FROM sources WHERE rowid = place)) AS content
FROM (SELECT rowid AS place, path, length(content) AS bytes,
             (SELECT total(length(content)) FROM sources o WHERE run_id = s.run_id AND
                  (o.path NOT LIKE '%.cu', length(o.content), o.path) <=
                  (s.path NOT LIKE '%.cu', length(s.content), s.path)
                  AND length(o.content) <= 500000) > 500000 OR length(content) > 500000 AS too_large
      FROM sources s WHERE run_id = :run_id ORDER BY path NOT LIKE '%.cu', path LIMIT 200);
