-- The marking page, on top of forms.sql. Its fields are item:LABEL, points:LABEL and words:LABEL
-- for a criterion, comment:ID for a comment that stands, and line:N:PATH for a new one. Without
-- JavaScript a new one comes in path, line and text.

-- name: mark_begin
CREATE TEMP VIEW mark_items AS
SELECT label, position, name, points, text FROM rubric_items
UNION ALL
SELECT label, -1, 'none', 0, iif(start, 'Full marks', 'No points') FROM criteria;

-- Every mark that the team has had, as a form has it.
CREATE TEMP VIEW mark_versions AS
SELECT own.student_id, d.id, c.label, decided_by, reason AS words,
       coalesce((SELECT group_concat(name) FROM (
           SELECT name FROM mark_items i
           WHERE i.label = c.label AND instr(lower(',' || items || ','), lower(',' || name || ','))
           ORDER BY i.position)), '') AS items,
       iif(by_items, '', worth) AS points, iif(given IS NULL, worth, printf('%g', given)) AS worth,
       coalesce(text, reason) AS said
FROM form_students JOIN score_decisions own USING (student_id)
JOIN (SELECT *, CASE WHEN amount IS NULL THEN '' WHEN unit = 'factor' THEN printf('x%g', amount)
                     WHEN unit = 'percent' THEN printf('%+g%%', amount)
                     ELSE printf('%g', amount) END AS worth
      FROM decisions) d ON d.id = decision_id
JOIN criteria c ON c.label = subject WHERE action = 'mark';

CREATE TEMP TABLE mark_now (student_id TEXT, id, label TEXT, decided_by, words, items, points, worth, said);

-- What the form shows of each criterion: what was typed if that `is_changed`, else what stands.
CREATE TEMP TABLE mark_shown (label TEXT, is_changed, is_stale, items, points, words);

-- What was typed and is not in the log. `id` is the comment that it rewords, if that still stands.
CREATE TEMP TABLE mark_typed_comments (id INTEGER, path TEXT, line INTEGER, text, is_stale, is_draft);

-- Fills those tables, and returns whether the form is stale.
-- name: mark_compare
DELETE FROM mark_now;
DELETE FROM mark_shown;
DELETE FROM mark_typed_comments;

INSERT INTO mark_now
SELECT student_id, max(id), label, decided_by, words, items, points, worth, said
FROM mark_versions GROUP BY student_id, label;

WITH seen AS (
    SELECT max(id), label, json_array(items, points, words) AS version
    FROM mark_versions JOIN form USING (student_id) WHERE id <= seen_decision GROUP BY label),
sent AS (
    SELECT label,
           coalesce((SELECT group_concat(value) FROM typed WHERE name = 'item:' || label), '') AS items,
           (SELECT value FROM typed WHERE name = 'points:' || label) AS points,
           coalesce((SELECT value FROM typed WHERE name = 'words:' || label), '') AS words
    FROM criteria),
changed AS (
    SELECT sent.* FROM sent LEFT JOIN seen USING (label)
    WHERE points IS NOT NULL
      AND json_array(items, points, words) <> coalesce(version, json_array('', '', '')))
INSERT INTO mark_shown
SELECT k.label, c.label IS NOT NULL,
       EXISTS (SELECT 1 FROM mark_now n WHERE n.label = c.label AND n.id > seen_decision
               AND (n.items, n.points, n.words) <> (c.items, c.points, c.words)),
       coalesce(c.items, own.items, ''), coalesce(c.points, own.points, ''),
       coalesce(c.words, own.words, '')
FROM criteria k CROSS JOIN form f LEFT JOIN changed c ON c.label = k.label
LEFT JOIN mark_now own ON own.label = k.label AND own.student_id = f.student_id;

WITH standing AS (SELECT * FROM line_comments WHERE student_id = (SELECT student_id FROM form)),
sent (id, path, line, text, is_stale, is_draft) AS (
    SELECT s.id, subject, d.line, value, s.id IS NULL, 0
    FROM typed JOIN decisions d ON d.id = CAST(substr(name, 9) AS INTEGER) AND action = 'comment'
    LEFT JOIN standing s ON s.id = d.id WHERE name GLOB 'comment:*' AND value <> reason
    UNION ALL
    SELECT NULL, substr(name, 6 + instr(substr(name, 6), ':')), CAST(substr(name, 6) AS INTEGER),
           value, 0, 0
    FROM typed WHERE name GLOB 'line:*:*' AND value <> ''
    UNION ALL
    SELECT NULL, coalesce((SELECT value FROM typed WHERE name = 'path'), ''),
           (SELECT CAST(value AS INTEGER) FROM typed WHERE name = 'line'), value, 0, 1
    FROM typed WHERE name = 'text' AND value <> '')
INSERT INTO mark_typed_comments
SELECT * FROM sent
-- A form that is sent twice says nothing new.
WHERE id IS NOT NULL OR NOT EXISTS (SELECT 1 FROM standing s
                                    WHERE (s.path, s.line, comment) = (sent.path, sent.line, text));

SELECT EXISTS (SELECT 1 FROM mark_shown WHERE is_stale) OR EXISTS (SELECT 1 FROM form_new_work)
    OR EXISTS (SELECT 1 FROM mark_typed_comments WHERE is_stale);

-- What was changed goes to all of the team, and the rest to members who have never had that mark.
-- Each member's marks that are older than the work are given again.
-- name: mark_to_give
SELECT m.student_id, s.label, s.items, s.points, s.words, s.rowid AS position
FROM mark_shown s, form_students m
WHERE is_changed OR NOT EXISTS (SELECT 1 FROM mark_now WHERE (student_id, label) = (m.student_id, s.label))
UNION ALL
SELECT n.student_id, n.label, n.items, n.points, n.words, s.rowid
FROM mark_now n JOIN mark_shown s USING (label)
WHERE NOT is_changed
  AND EXISTS (SELECT 1 FROM outdated_marks WHERE student_id = n.student_id AND label = n.label)
ORDER BY position, 1;

-- name: mark_comments_to_save
SELECT * FROM mark_typed_comments;

-- The marker's own share comes first, from where they are, and then what is in no share.
-- name: mark_next
SELECT student_id FROM students JOIN scores sc ON student_id = id
WHERE unmarked + EXISTS (SELECT 1 FROM outdated_marks WHERE student_id = sc.student_id)
  AND run_id IS NOT NULL AND (marker = '' OR marker = :marker COLLATE NOCASE)
  AND entrant IS NOT (SELECT entrant FROM students WHERE id = :after)
ORDER BY marker = '', student_id <= :after, student_id LIMIT 1;

-- The rest is for templates.

-- name: mark_frame
SELECT '../' AS up, marker, :student IN staff_unsteady AS unsteady, status = 'graded' AS is_graded,
       replace(status, 'build_failed', 'not built') AS status_words,
       EXISTS (SELECT 1 FROM outdated_marks WHERE student_id = :student_id) AS has_outdated_marks
FROM scores WHERE student_id = :student_id;

-- name: mark_criteria
SELECT c.*, s.items AS shown_items, s.points AS shown_points, s.words AS shown_words,
       iif(is_changed OR worth = '' OR worth IS NULL, '–', worth) AS worth,
       iif(worth || said <> '', decided_by, NULL) AS given_by
FROM criteria c JOIN mark_shown s ON s.label = c.label CROSS JOIN form f
LEFT JOIN mark_now own ON own.label = c.label AND own.student_id = f.student_id ORDER BY position;

-- name: mark_items
SELECT name AS item, points, text, iif(points, printf('%+g', points), '') AS points_text,
       instr(',' || :shown_items || ',', ',' || name || ',') AS is_ticked
FROM mark_items WHERE label = :label ORDER BY position;

-- The standing marks that differ from the form's: what it clashes with, and teammates' own.
-- name: mark_others
SELECT n.student_id = f.student_id AS is_own, coalesce(nullif(name, ''), n.student_id) AS whose,
       iif(worth = '', 'no points', worth) AS their_worth, decided_by, said
FROM mark_now n JOIN mark_shown s USING (label) JOIN students st ON st.id = n.student_id, form f
WHERE label = :label AND (n.items, n.points, n.words) <> (s.items, s.points, s.words)
ORDER BY NOT is_own, n.student_id;

-- A file in pieces, each of which ends with a commented line or with the file.
-- name: mark_passages
WITH ends (last_line) AS (
    SELECT line FROM seen_comments WHERE student = :student AND attempt IS NULL AND path = :path
    UNION SELECT 1000000000)
SELECT last_line, 1 + lag(last_line, 1, 0) OVER (ORDER BY last_line) AS first_line,
       (SELECT content FROM sources WHERE run_id = :run_id AND path = :path) AS content
FROM ends;

-- name: mark_comments_at
SELECT c.*, coalesce(t.text, comment) AS text, t.id IS NOT NULL AS is_changed
FROM seen_comments c LEFT JOIN mark_typed_comments t USING (id)
WHERE student = :student AND attempt IS NULL AND c.path = :path AND c.line = :last_line + 0 ORDER BY id;

-- name: mark_earlier_comments
SELECT c.*, coalesce(t.text, comment) AS text, t.id IS NOT NULL AS is_changed
FROM seen_comments c LEFT JOIN mark_typed_comments t USING (id)
WHERE student = :student AND attempt IS NOT NULL ORDER BY attempt DESC, c.path, c.line, id;

-- name: mark_new_comments
SELECT * FROM mark_typed_comments WHERE id IS NULL AND NOT is_draft AND text <> '';

-- name: mark_draft
SELECT nullif(line, 0) AS draft_line, text AS draft_text
FROM (SELECT 1) LEFT JOIN mark_typed_comments ON is_draft;

-- name: mark_paths
SELECT path, path IN (SELECT path FROM mark_typed_comments WHERE is_draft) AS is_chosen
FROM sources WHERE run_id = :run_id ORDER BY path NOT LIKE '%.cu', path LIMIT 200;

-- The PDFs in the upload and those that came beside it, the newest first.
-- name: mark_documents
SELECT d.*, row_number() OVER (ORDER BY d.id DESC, document_name) = 1 AS is_first,
       s.submitted_at AS came_at, :zone AS zone,
       s.submitted_at > sc.due_at + 60 * (SELECT grace_minutes FROM upload_rules) AS came_late
FROM (SELECT 'documents' AS folder, document AS file, path AS document_name,
             (SELECT submission_id FROM scores WHERE student_id = :student_id) AS id
      FROM handed_in WHERE run_id = :run_id AND document IS NOT NULL
      UNION ALL
      SELECT 'uploads', sha256, upload_name, id FROM staff_extras
      WHERE student = :student AND upload_name LIKE '%.pdf') d
JOIN submissions s USING (id) JOIN scores sc ON sc.student_id = :student_id
ORDER BY d.id DESC, document_name LIMIT 5;
