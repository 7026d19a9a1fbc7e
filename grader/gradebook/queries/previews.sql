-- name: begin_previews
DELETE FROM score_previews;
INSERT INTO settings (key, value)
VALUES ('command_program', :program), ('command_course', :course), ('command_results', :results)
ON CONFLICT (key) DO UPDATE SET value = excluded.value WHERE value IS NOT excluded.value;

-- name: save_preview
INSERT INTO score_previews
VALUES (:student_id, :action, :problem, :rule, :total, nullif(:attempt, 0), :moves_field);
