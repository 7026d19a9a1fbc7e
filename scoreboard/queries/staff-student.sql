-- The staff's page about one student.

-- name: staff_student_frame
SELECT *, '../' AS up, :student IN staff_unsteady AS unsteady, :status = 'pending' AS is_pending,
       :status = 'graded' AS is_graded, replace(:status, 'build_failed', 'not built') AS status_words,
       :status = 'pending' OR EXISTS (SELECT 1 FROM seen_findings WHERE student = :student)
           OR EXISTS (SELECT 1 FROM staff_previews WHERE student = :student AND action = 'accept')
           AS has_matters
FROM staff_paths;

-- name: staff_mates
SELECT mate_id, mate_name FROM staff_mates WHERE student = :student ORDER BY mate_id;

-- name: staff_student_findings
SELECT f.*, zone, iif(problem = '', rule, problem || '/' || rule) AS finding_name,
       (student, problem, rule) IN staff_open_findings AS is_open
FROM seen_findings f, seen_class WHERE student = :student
ORDER BY NOT is_open, severity DESC, problem, rule;

-- name: staff_rulings
SELECT *, action = 'confirm' AS confirms FROM staff_previews
WHERE student = :student AND problem = :problem AND rule = :rule ORDER BY action;

-- name: staff_proposal
SELECT * FROM staff_previews WHERE student = :student AND action = 'accept';

-- name: staff_withdrawal
SELECT p.*, number FROM staff_previews p JOIN staff_attempts USING (student)
WHERE student = :student AND action = 'withdraw' AND is_counting;

-- name: staff_lines
SELECT iif(kind IN ('base', 'bonus'), subject || ' ' || kind, replace(subject, '_', ' ')) AS heading,
       points, points IS NOT NULL AS counts, text
FROM seen_explanations WHERE student = :student ORDER BY position;

-- name: staff_student_times
SELECT r.slot, problem, case_name, measure, rank AS case_rank, field, unranked, ranked,
       iif(rank OR rounded_bonus, rounded_bonus, NULL) AS case_bonus, rounds = 0 AS unsteady, r.kernel_ms,
       ranked_ms * r.scale AS deciding,
       coalesce(cycles, r.median_ms) AS figure, r.median_ms / s.median_ms AS ratio
FROM seen_results r CROSS JOIN seen_cases c USING (slot)
LEFT JOIN seen_staff_runs s ON s.slot = r.slot AND s.gpu = :gpu
WHERE student = :student AND (r.median_ms IS NOT NULL OR unranked <> '')
ORDER BY NOT ranked, r.slot;

-- name: staff_student_troubles
SELECT r.slot, c.problem, c.case_name, hidden, shape, r.verdict, detail, warning, output
FROM seen_troubles r CROSS JOIN seen_cases c USING (slot)
CROSS JOIN verdicts v ON v.run_id = :run_id AND v.problem = c.problem AND v.case_name = c.case_name
WHERE student = :student AND r.verdict NOT IN ('not_built', 'needs_gpu') ORDER BY r.slot;

-- name: staff_student_untried
SELECT verdict, count(*) AS cases, count(*) = 1 AS is_one, one, many
FROM seen_troubles CROSS JOIN verdict_words USING (verdict)
WHERE student = :student AND verdict IN ('not_built', 'needs_gpu', 'not_run') GROUP BY verdict;

-- name: staff_first_failure
SELECT problem || '/' || case_name AS full_name FROM seen_troubles CROSS JOIN seen_cases USING (slot)
WHERE student = :student AND verdict NOT IN ('passed', 'not_built', 'needs_gpu', 'not_run')
ORDER BY slot LIMIT 1;

-- name: staff_attempts
SELECT a.*, zone, :results_path || '/uploads/' || sha256 AS upload_path
FROM staff_attempts a, seen_class
WHERE student = :student ORDER BY number DESC;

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

-- name: staff_counting_run
SELECT archive_sha256, cases_version, flags, toolkit, host, finished_at, build_log, zone
FROM runs, seen_class WHERE id = :run_id;
