-- name: begin_saving_for_staff
DELETE FROM score_documents;
DELETE FROM score_previews;
DELETE FROM criteria;
DELETE FROM rubric_items;
INSERT INTO settings (key, value)
VALUES ('command_program', :program), ('command_course', :course), ('command_results', :results),
       ('appeal_days', :appeal_days || '')
ON CONFLICT (key) DO UPDATE SET value = excluded.value WHERE value IS NOT excluded.value;

-- name: save_preview
INSERT INTO score_previews
VALUES (:student_id, :action, :problem, :rule, :total, nullif(:attempt, 0), :moves_field);

-- name: save_document
INSERT OR IGNORE INTO score_documents VALUES (:student_id, :submission_id);

-- name: save_criterion
INSERT INTO criteria VALUES (:label, :position, :most, :start, :about);

-- name: save_rubric_item
INSERT INTO rubric_items VALUES (:label, :position, :name, :points, :text);
