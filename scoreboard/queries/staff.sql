-- The staff's pages about grades: the overview and the open matters. Staff may see everything.

-- The outermost row of every page about the class. `up` leads from the page to staff/.
-- name: staff_class
SELECT *, :key AS key, iif(:key = '', '', '../') AS up, :plotted AS plotted, 1 AS with_names
FROM seen_class, staff_paths;

-- name: staff_viewer
SELECT * FROM staff_viewer;

-- name: staff_release
SELECT r.*, zone FROM staff_release r, seen_class;

-- name: staff_counts
WITH open (undecided) AS (
    SELECT count(*) FROM (SELECT DISTINCT entrant, problem, rule FROM seen_findings
                          WHERE (student, problem, rule) IN staff_open_findings))
SELECT count(*) AS students, count(*) FILTER (WHERE status = 'graded') AS graded,
       count(*) FILTER (WHERE status IN ('build_failed', 'rejected')) AS unbuilt,
       count(*) FILTER (WHERE status = 'missing') AS missing,
       count(*) FILTER (WHERE status = 'pending') AS pending,
       count(*) FILTER (WHERE provisional) AS provisional_count,
       count(*) FILTER (WHERE late_days) AS late, count(*) FILTER (WHERE excused) AS excused_count,
       count(*) FILTER (WHERE unknown) AS unknown_count,
       count(*) FILTER (WHERE outdated) AS outdated_count,
       (SELECT count(*) FROM staff_unsteady) AS unsteady_count,
       (SELECT undecided FROM open) AS undecided, (SELECT undecided > 100 FROM open) AS has_more,
       (SELECT count(*) FROM seen_findings) AS finding_count,
       (SELECT count(*) FROM staff_previews WHERE action = 'accept') AS proposed,
       (SELECT count(*) FROM seen_appeals WHERE answer IS NULL) AS appealed,
       (SELECT count(*) FROM staff_marking WHERE unmarked) AS unmarked_count,
       (SELECT count(*) FROM seen_notes) AS note_count
FROM seen_students;

-- name: staff_median
SELECT avg(total) AS middle FROM (
    SELECT total FROM ranked_entrants ORDER BY total
    LIMIT 2 - (SELECT count(*) FROM ranked_entrants) % 2
    OFFSET (SELECT (count(*) - 1) / 2 FROM ranked_entrants));

-- One row, or none if the control was never timed.
-- name: staff_drift
SELECT * FROM (
    SELECT count(*) AS checks, round(100 * max(abs(drift)), 1) AS worst,
           (SELECT count(*) FROM staff_unsteady) AS unsteady_count
    FROM seen_controls)
WHERE checks OR unsteady_count;

-- name: staff_warnings
SELECT detail FROM staff_warnings ORDER BY detail;

-- name: staff_notes
SELECT n.*, student_id FROM seen_notes n LEFT JOIN seen_students ON student_id = subject
ORDER BY kind, subject, n.detail;

-- `bin` is the student's bar of the histogram.
-- name: staff_students
SELECT student, student_id, name, team, pseudonym, status, provisional, rank, total, excused, unknown,
       outdated, late_days, iif(run_id, bonus, NULL) AS bonus, nullif(-deductions, 0) AS adjusted,
       student IN staff_unsteady AS unsteady, status = 'graded' AS is_graded,
       replace(status, 'build_failed', 'not built') AS status_words,
       (SELECT group_concat(severity || ' ' || rule, ' ') FROM seen_findings
        WHERE student = s.student AND ruling <> 'dismissed' AND rule <> 'late') AS findings,
       iif(rank, min(bins, 1 + CAST(total / width + 1e-9 AS INTEGER)), 0) AS bin
FROM seen_students s, staff_scale ORDER BY rank IS NULL, rank, student;

-- name: staff_histogram
WITH counts AS (
    SELECT min(bins, 1 + CAST(total / width + 1e-9 AS INTEGER)) AS bin, count(*) AS students
    FROM seen_students, staff_scale WHERE rank IS NOT NULL GROUP BY bin)
SELECT bin, start, stop, coalesce(students, 0) AS students, bin % 2 AS is_marked,
       coalesce(round(85.0 * students / max(students) OVER (), 1), 0) AS height
FROM staff_bins LEFT JOIN counts USING (bin) ORDER BY bin;

-- What a link to #only-NAME leaves of the table of students: the rows of those classes.
-- name: staff_groups
WITH groups (name, words) AS (
    VALUES ('graded', 'those who are graded'), ('missing', 'those who handed in nothing'),
           ('unbuilt', 'those whose work did not build or was rejected'),
           ('pending', 'those whose work is pending'), ('late', 'those who were late'),
           ('provisional', 'provisional results'), ('excused', 'those who are excused'),
           ('finding', 'those with a finding that is open or stands'),
           ('unsteady', 'those with a time that has no steady round'),
           ('unknown', 'those who are not on the roster'),
           ('outdated', 'those who were judged on older cases')
    UNION ALL
    SELECT 'b' || bin, printf('totals from %g', start) || iif(stop, printf(' to under %g', stop), ' up')
    FROM staff_bins)
SELECT *, iif(name = 'unbuilt', '.build_failed,.rejected', '.' || name) AS classes FROM groups;

-- name: staff_problem_points
SELECT r.base AS earned, r.cases_failed AS failed, r.withheld FROM seen_problems p
LEFT JOIN seen_problem_results r ON r.student = :student AND r.problem = p.problem
ORDER BY p.position;

-- A tag for each severity, so that a row stays short. Lateness has a tag of its own.
-- name: staff_finding_tags
SELECT severity, iif(count(DISTINCT rule) > 1, count(DISTINCT rule) || ' rules',
                     coalesce(rule_title, replace(rule, '_', ' '))) AS rule_title
FROM seen_findings LEFT JOIN rule_words USING (rule)
WHERE student = :student AND ruling <> 'dismissed' AND rule <> 'late'
GROUP BY severity ORDER BY severity DESC;

-- A finding that a team's members share is listed once, under the first of them. The rest of a long
-- list is reached through the rules' pages.
-- name: staff_findings_to_review
SELECT f.*, min(student), name, team, total, run_id, 1 AS is_open, zone,
       iif(problem = '', rule, problem || '/' || rule) AS finding_name
FROM seen_findings f CROSS JOIN seen_students USING (student) CROSS JOIN seen_class
WHERE (student, problem, rule) IN staff_open_findings
GROUP BY f.entrant, problem, rule ORDER BY severity DESC, student, problem, rule LIMIT 100;

-- name: staff_open_appeals
SELECT a.*, name, team, total, zone, 1 AS waits
FROM seen_appeals a CROSS JOIN seen_students USING (student) CROSS JOIN seen_class
WHERE answer IS NULL ORDER BY id;

-- name: staff_rule_keys
SELECT DISTINCT rule AS key FROM seen_findings ORDER BY rule;

-- name: staff_rules
SELECT rule, count(DISTINCT student) AS students,
       count(*) FILTER (WHERE (student, problem, rule) IN staff_open_findings) AS open_count,
       count(*) FILTER (WHERE ruling = 'confirmed') AS confirmed,
       count(*) FILTER (WHERE ruling = 'dismissed') AS dismissed
FROM seen_findings GROUP BY rule ORDER BY open_count DESC, rule;

-- name: staff_findings_of_rule
SELECT f.student_id, name, team, f.problem, severity, total,
       substr(trim(f.detail || ' ' || staff_detail), 1, 160) AS evidence,
       CASE WHEN (f.student, f.problem, f.rule) IN staff_open_findings THEN 'open'
            WHEN ruling = '' THEN 'stands' ELSE ruling END AS state,
       yes.change AS if_confirmed, no.change AS if_dismissed
FROM seen_findings f CROSS JOIN seen_students USING (student)
LEFT JOIN staff_previews yes
       ON (yes.student, yes.action, yes.problem, yes.rule) = (f.student, 'confirm', f.problem, f.rule)
LEFT JOIN staff_previews no
       ON (no.student, no.action, no.problem, no.rule) = (f.student, 'dismiss', f.problem, f.rule)
WHERE f.rule = :rule ORDER BY state <> 'open', f.student, f.problem;

-- Everybody who has a proposal, or whose total would change with a classmate's.
-- name: staff_proposals
SELECT student_id, name, team, total, alone.action IS NOT NULL AS is_regraded,
       alone.change AS if_alone, coalesce(together.change, 0) AS if_together
FROM seen_students s
LEFT JOIN staff_previews alone ON (alone.student, alone.action) = (s.student, 'accept')
LEFT JOIN staff_previews together ON (together.student, together.action) = (s.student, 'accept_all')
WHERE is_regraded OR together.action IS NOT NULL ORDER BY NOT is_regraded, if_together, s.student;

-- name: staff_proposal_sums
SELECT count(*) FILTER (WHERE change > 0) AS higher, count(*) FILTER (WHERE change < 0) AS lower
FROM staff_previews WHERE action = 'accept_all';

-- name: staff_pending_causes
SELECT detail AS cause, count(*) AS waiting FROM seen_students WHERE status = 'pending'
GROUP BY detail ORDER BY waiting DESC, detail LIMIT 10;

-- name: staff_pending
SELECT student_id, name, team, file_name, action, total_after, other_attempt
FROM seen_students s
LEFT JOIN staff_previews p ON p.student = s.student AND action IN ('withdraw', 'missing')
WHERE status = 'pending' ORDER BY s.student;
