-- Brings back what 2-clear.sql set aside. The derived rows come over as they are, so the views show
-- what they showed until the grades are next worked out.

CREATE INDEX temp.old_students_by_id ON old_students (id);
CREATE INDEX temp.old_aliases_by_student ON old_aliases (student_id);
CREATE INDEX temp.old_submissions_by_id ON old_submissions (id);
CREATE INDEX temp.old_submissions_by_student ON old_submissions (student_id);

CREATE TEMP TABLE old_settings AS
SELECT (SELECT value FROM settings WHERE key = 'cases_version') AS cases_version,
       coalesce((SELECT value FROM settings WHERE key = 'zone'), 'UTC') AS zone,
       (SELECT max(id) FROM old_decisions WHERE action IN ('release', 'rerank')) AS holding_id;
DELETE FROM settings WHERE key IN ('attempt', 'due_at', 'grace_s', 'released_at');

-- Format 1 kept a platform with the student, and not with the upload. Its name tells whether an
-- upload came from there.
INSERT INTO submissions (id, sha256, file_name, origin, platform, sender, sender_name, patch_of,
                         commit_id, submitted_at, serial, arrival, dropped_ns, marked_late, seen_ns,
                         trouble)
WITH sent AS (
    SELECT s.*, name, platform, platform_id, patch_of IS NULL AND CASE platform
        WHEN 'canvas' THEN serial IS NOT NULL AND instr(origin, '_' || platform_id || '_')
        WHEN 'moodle' THEN instr(origin, '_' || platform_id || '_assignsubmission_')
        WHEN 'blackboard' THEN serial IS NOT NULL AND instr(origin, '_attempt_')
        ELSE 0 END AS by_platform
    FROM old_submissions s JOIN old_students st ON st.id = student_id)
SELECT id, sha256, file_name, origin, iif(by_platform, platform, ''),
       iif(by_platform, platform_id, student_id), name, patch_of, commit_id,
       iif(time_source = 'platform', submitted_at, NULL), serial, arrival, dropped_ns, marked_late,
       dropped_ns, trouble
FROM sent;

-- Students who were dropped keep the ids that an earlier roster gave them.
INSERT INTO rosters (id, arrival, digest, zone, has_teams)
SELECT 0, 0, 'format 1, dropped', zone, 0 FROM old_settings
WHERE EXISTS (SELECT 1 FROM old_students WHERE on_roster);
INSERT INTO roster_rows (roster_id, line, student_id, name, platform, platform_id)
SELECT 0, row_number() OVER (ORDER BY st.id), st.id, name, platform, platform_id
FROM old_students st, rosters
WHERE NOT on_roster AND platform <> '' AND st.id NOT IN (platform_id, platform || '-' || platform_id);

-- Each time that a roster gave becomes a row of a roster that came with that upload. The last
-- roster is the class, with the times that no upload has taken yet.
INSERT INTO rosters (id, arrival, digest, zone, has_teams)
SELECT DISTINCT arrival + 1, arrival, 'format 1, arrival ' || arrival, zone, 0
FROM old_submissions, old_settings WHERE time_source = 'roster' AND patch_of IS NULL;
INSERT INTO roster_rows (roster_id, line, student_id, name, platform, platform_id, submitted_at)
SELECT arrival + 1, s.id, student_id, name, platform, platform_id, submitted_at
FROM old_submissions s JOIN old_students st ON st.id = student_id
WHERE time_source = 'roster' AND patch_of IS NULL;

INSERT INTO rosters (arrival, digest, zone, has_teams)
SELECT (SELECT coalesce(max(arrival), 0) + 1 FROM old_submissions), 'format 1', zone, 0
FROM old_settings WHERE EXISTS (SELECT 1 FROM old_students WHERE on_roster);
INSERT INTO roster_rows (roster_id, line, student_id, name, login, platform, platform_id,
                         submitted_at)
SELECT (SELECT max(id) FROM rosters), row_number() OVER (ORDER BY id), id, name,
       coalesce((SELECT key FROM old_aliases WHERE student_id = st.id
                 AND key <> ltrim(lower(st.id), '0') ORDER BY length(key) DESC), ''),
       platform, platform_id,
       iif(EXISTS (SELECT 1 FROM old_submissions WHERE student_id = st.id), NULL, roster_time)
FROM old_students st WHERE on_roster;

INSERT INTO students
SELECT id, st.name, st.pseudonym, on_roster, platform, platform_id, '', id,
       (SELECT coalesce(patch_of, id) FROM old_submissions WHERE id = g.submission_id)
FROM old_students st JOIN old_grades g ON student_id = id;

INSERT INTO pseudonyms (pseudonym, student_id, platform, platform_id, on_roster, own_upload_id)
SELECT pseudonym, id, platform, platform_id, on_roster, own_upload_id FROM students;

INSERT INTO scan_notes SELECT * FROM old_notes WHERE kind IN ('skipped', 'doubled', 'returned');
INSERT INTO class_notes SELECT * FROM old_notes WHERE kind IN ('matched', 'time', 'roster');

-- Which cases are too large to emulate, and each case's own version, come with the next scoring.
INSERT INTO case_versions
SELECT cases_version, problem, name, position, cases_version, hidden, timed, ranked, timed, trivial,
       weight, shape
FROM old_cases, old_settings;

INSERT INTO decisions (id, decided_at, decided_by, action, student_id, platform, platform_id,
                       on_roster, own_upload_id, submission_id, problem, subject, severity, detail,
                       amount, reason)
SELECT d.id, decided_at, decided_by, action, student_id, coalesce(platform, ''),
       coalesce(platform_id, ''), coalesce(on_roster, 0), own_upload_id, original_id, problem,
       subject, severity, detail, points, reason
FROM old_decisions d LEFT JOIN students st ON st.id = student_id;

-- Format 1 did not log who set a time, or when.
INSERT INTO decisions (decided_at, decided_by, action, student_id, platform, platform_id, on_roster,
                       own_upload_id, submission_id, moment)
SELECT submitted_at, 'staff', 'received', student_id, platform, platform_id, on_roster,
       own_upload_id, s.id, submitted_at
FROM old_submissions s JOIN students st ON st.id = student_id
WHERE time_source = 'staff' AND patch_of IS NULL;

-- The subject of such a decision is "run 4, 5".
INSERT OR REPLACE INTO settlements
SELECT r.id, d.id
FROM old_decisions d JOIN old_submissions s USING (student_id) JOIN runs r ON r.submission_id = s.id
WHERE action IN ('accept', 'discard') AND instr(substr(subject, 4) || ',', ' ' || r.id || ',');

-- Released grades stay as format 1 last worked them out, as if they had been released just now.
-- They get cases of their own. No run has that version, so of each attempt the newest run counts.
INSERT INTO releases
SELECT id, 'released in format 1', (SELECT coalesce(max(id), 0) FROM runs), 0,
       (SELECT max(id) FROM decisions), 1
FROM old_decisions WHERE action = 'release';
INSERT INTO case_versions
SELECT r.cases_version, problem, name, position, version, hidden, timed, ranked, gpu_only, trivial,
       weight, shape
FROM case_versions, releases r;
INSERT INTO held_ranks (decision_id, run_id, problem, case_name, rank, field)
SELECT holding_id, h.* FROM old_held_ranks h, old_settings
ORDER BY run_id NOT IN (SELECT run_id FROM old_ranks), run_id;
INSERT OR IGNORE INTO held_places
SELECT holding_id, run_id, total, h.rank
FROM old_held_places h JOIN old_grades USING (student_id, total), old_settings
WHERE run_id IS NOT NULL;

INSERT INTO scores
SELECT student_id, 0, status, detail, submission_id, run_id, attempt, file_name, submitted_at,
       coalesce(cases_version, ''), cases_passed, cases_unchecked, cases_total, outdated,
       provisional_reason, reason, late_days, 0, 0, base, bonus, deductions, total, rank
FROM old_grades LEFT JOIN old_excused USING (student_id), old_settings;

INSERT INTO score_attempts
SELECT a.student_id, a.number, a.original_id, oc.run_id, a.submission_id, c.run_id, s.file_name,
       o.origin, a.submitted_at, o.time_source, a.due_at, a.on_time, preference, 0
FROM old_attempts a
JOIN old_submissions s ON s.id = a.submission_id JOIN old_submissions o ON o.id = a.original_id
LEFT JOIN old_wanted w ON w.submission_id = a.submission_id
LEFT JOIN old_current_runs c ON c.submission_id = a.submission_id
LEFT JOIN old_current_runs oc ON oc.submission_id = a.original_id;

INSERT INTO score_runs
SELECT s.student_id, r.id, number, iif(state = 'accepted', 'valid', state)
FROM runs r JOIN old_submissions s ON s.id = r.submission_id
JOIN old_attempts ON original_id = coalesce(patch_of, s.id);

INSERT INTO score_problems
SELECT student_id, problem, passed, failed, unchecked, withheld, p.base, p.bonus, per_weight,
       per_trivial_weight, unranked
FROM old_grades JOIN old_problems p USING (submission_id);

INSERT INTO case_ranks
SELECT student_id, problem, case_name, k.rank, field, k.bonus, ''
FROM old_grades JOIN old_ranks k USING (run_id);

INSERT INTO score_findings
SELECT f.student_id, coalesce(number, 0), f.problem, f.rule, f.severity, coalesce(v.severity, ''),
       f.detail, staff_detail, points, ruling_id
FROM old_findings f LEFT JOIN old_entries e USING (submission_id)
LEFT JOIN evidence v ON (v.run_id, v.problem, v.rule) = (e.run_id, f.problem, f.rule);

INSERT INTO score_decisions
SELECT student_id, id, id IN (SELECT id FROM old_marks), NULL FROM decisions
WHERE student_id IS NOT NULL;

DROP TABLE old_students;
DROP TABLE old_aliases;
DROP TABLE old_submissions;
DROP TABLE old_notes;
DROP TABLE old_decisions;
DROP TABLE old_held_ranks;
DROP TABLE old_held_places;
DROP TABLE old_cases;
DROP TABLE old_entries;
DROP TABLE old_findings;
DROP TABLE old_problems;
DROP TABLE old_ranks;
DROP TABLE old_grades;
DROP TABLE old_attempts;
DROP TABLE old_wanted;
DROP TABLE old_current_runs;
DROP TABLE old_excused;
DROP TABLE old_marks;
DROP TABLE old_settings;
