-- The staff's forms; staff_form.h says how they work. Each request has a connection of its own.

-- name: forms_begin
CREATE TEMP TABLE typed (name TEXT, value TEXT);
CREATE INDEX temp.typed_by_name ON typed (name);
CREATE TEMP TABLE form_staff (id, full_name);

-- A form without `seen` has seen nothing.
CREATE TEMP TABLE form (student_id TEXT, actions, seen_decision INTEGER, seen_run INTEGER,
                        seen_upload INTEGER);
INSERT INTO form
SELECT :student_id, :actions, coalesce(json_extract(seen, '$[0]') + 0, 0),
       coalesce(json_extract(seen, '$[1]') + 0, 0), coalesce(json_extract(seen, '$[2]') + 0, 0)
FROM (SELECT iif(json_valid(:seen), :seen, '[]') AS seen);

-- The student's whole team, or the class.
CREATE TEMP VIEW form_students AS
SELECT id AS student_id FROM students, form
WHERE student_id = '' OR entrant = (SELECT entrant FROM students WHERE id = student_id);

CREATE TEMP VIEW form_news AS
SELECT d.* FROM form f CROSS JOIN decisions d
WHERE id > seen_decision AND iif(actions IS NULL, action <> 'share', instr(actions, action))
  AND (f.student_id = '' OR id IN (SELECT decision_id FROM form_students JOIN score_decisions
                                   USING (student_id)));

CREATE TEMP VIEW form_new_work AS
SELECT 1 FROM form WHERE actions IS NULL AND (
    EXISTS (SELECT 1 FROM form_students JOIN score_runs USING (student_id) WHERE run_id > seen_run) OR
    EXISTS (SELECT 1 FROM form_students JOIN score_attempts USING (student_id)
            WHERE submission_id > seen_upload) OR
    EXISTS (SELECT 1 FROM form_students JOIN score_documents USING (student_id)
            WHERE submission_id > seen_upload));

-- name: forms_add_field
INSERT INTO typed VALUES (:name, :value);

-- name: forms_add_staff
INSERT INTO form_staff VALUES (:id, coalesce(nullif(:name, ''), :id));

-- name: forms_set_viewer
INSERT INTO staff_viewer
SELECT :id, coalesce(nullif(:name, ''), :id), :form_key, :home, :here,
       json_array((SELECT max(id) FROM decisions), (SELECT max(run_id) FROM score_runs),
                  (SELECT max(submission_id) FROM (SELECT submission_id FROM score_attempts
                                                   UNION ALL SELECT submission_id FROM score_documents))),
       :is_refused, :trouble;

-- name: forms_no_columns
SELECT 1;

-- name: forms_student_number
SELECT student FROM seen_students WHERE student_id = :id;

-- name: forms_is_student
SELECT count(*) FROM form JOIN students ON id = student_id;

-- name: forms_has_news
SELECT EXISTS (SELECT 1 FROM form_news) OR EXISTS (SELECT 1 FROM form_new_work);

-- name: forms_recipients
SELECT s.student_id AS id FROM form_students s, form f
WHERE f.student_id <> ''
  AND (s.student_id = f.student_id OR EXISTS (SELECT 1 FROM typed WHERE name = 'for_team'))
ORDER BY id;

-- name: forms_markers
SELECT id FROM form_staff WHERE id IN (SELECT value FROM typed WHERE name = 'marker');

-- The rest is for templates.

-- For a whole page, within which the query staff_viewer has to be free.
-- name: forms_viewer
SELECT *, EXISTS (SELECT 1 FROM form_news) OR EXISTS (SELECT 1 FROM form_new_work) AS has_news
FROM staff_viewer;

-- name: forms_staff
SELECT *, id IN (SELECT marker FROM staff_marking) AS marks FROM form_staff;

-- name: forms_student
SELECT due_at, zone,
       EXISTS (SELECT 1 FROM score_decisions own JOIN decisions ON id = decision_id
               WHERE own.student_id = :student_id AND is_mark AND action = 'adjust') AS has_adjustment,
       (SELECT total(action = 'extend') > total(action = 'unextend')
        FROM score_decisions own JOIN decisions ON id = decision_id
        WHERE own.student_id = :student_id) AS has_extension
FROM scores, seen_class WHERE student_id = :student_id;

-- name: forms_new_work
SELECT * FROM form_new_work;

-- name: forms_news
SELECT decided_by, decided_at, action, reason, zone, n.student_id AS whose, about
FROM form_news n CROSS JOIN seen_class
LEFT JOIN (SELECT DISTINCT id, about FROM staff_decisions) USING (id) ORDER BY id DESC LIMIT 50;

-- name: forms_refused
WITH titles (action, action_title) AS (
    VALUES ('adjust', 'Adjust the points'), ('unadjust', 'Take back the latest adjustment'),
           ('extend', 'Extend the deadline'), ('unextend', 'Take back the latest extension'),
           ('excuse', 'Excuse'), ('unexcuse', 'End the excuse'), ('missing', 'Count as missing'),
           ('withdraw', 'Withdraw attempt'), ('raise', 'Raise a finding'), ('confirm', 'Confirm'),
           ('dismiss', 'Dismiss'), ('answer', 'Answer the appeal'), ('accept', 'Accept the regrade'),
           ('discard', 'Discard the regrade'), ('release', 'Release the grades'),
           ('share', 'Deal out the class')),
fields AS (
    SELECT max(value) FILTER (WHERE name = 'action') AS action,
           max(value) FILTER (WHERE name = 'subject') AS subject,
           max(value) FILTER (WHERE name = 'amount') AS amount,
           max(value) FILTER (WHERE name = 'reason') AS reason
    FROM typed)
SELECT *, amount IS NOT NULL AS has_amount, reason IS NOT NULL AS has_reason
FROM fields LEFT JOIN titles USING (action) CROSS JOIN (SELECT student_id AS asked FROM form)
LEFT JOIN seen_students ON student_id = asked;

-- name: forms_other_fields
SELECT name AS field, value FROM typed
WHERE name IN ('student', 'subject', 'for_team', 'marker', 'afresh');
