-- An id, a rank or an attempt's number of 0 stands for none.

-- name: read_revisions
SELECT student_id, revision, rank FROM scores;

-- name: forget_student
DELETE FROM students WHERE id = :student_id;
DELETE FROM scores WHERE student_id = :student_id;
DELETE FROM score_attempts WHERE student_id = :student_id;
DELETE FROM score_runs WHERE student_id = :student_id;
DELETE FROM score_problems WHERE student_id = :student_id;
DELETE FROM case_ranks WHERE student_id = :student_id;
DELETE FROM score_findings WHERE student_id = :student_id;
DELETE FROM score_decisions WHERE student_id = :student_id;
DELETE FROM score_lines WHERE student_id = :student_id;

-- name: save_student
INSERT INTO students
VALUES (:student_id, :name, :pseudonym, :on_roster, :platform, :platform_id, :team, :entrant,
        nullif(:own_upload_id, 0));

-- name: save_score
INSERT INTO scores
VALUES (:student_id, :revision, :status, :detail, nullif(:submission_id, 0), nullif(:run_id, 0),
        nullif(:attempt, 0), :file_name, :submitted_at, :cases_version, :cases_passed,
        :cases_unchecked, :cases_total, :outdated, :provisional, :excuse, :late_days,
        :free_late_days, :late_budget, iif(:has_total, :base, NULL),
        iif(:has_total, :bonus, NULL), iif(:has_total, :deductions, NULL),
        iif(:has_total, :total, NULL), NULL, :due_at, :marker, nullif(:unmarked, -1));

-- name: save_rank
UPDATE scores SET rank = nullif(:rank, 0) WHERE student_id = :student_id;

-- name: save_attempt
INSERT INTO score_attempts
VALUES (:student_id, :number, :original_id, nullif(:original_run_id, 0), :submission_id,
        nullif(:run_id, 0), :file_name, :origin, :submitted_at, :time_source, :due_at, :on_time,
        nullif(:preference, 0), :withdrawn);

-- name: save_run
-- Attempts with the same bytes share their runs.
INSERT OR IGNORE INTO score_runs VALUES (:student_id, :run_id, :attempt, :state);

-- name: save_problem
INSERT INTO score_problems
VALUES (:student_id, :problem, :passed, :failed, :unchecked, :withheld, :base, :bonus, :per_weight,
        :per_trivial_weight, :unranked);

-- name: save_case_rank
INSERT INTO case_ranks
VALUES (:student_id, :problem, :case_name, nullif(:rank, 0), iif(:rank, :field, NULL), :bonus,
        :unranked, :ranked_ms, :reach_ms, :faster, :tied, nullif(:next_ms, 0),
        nullif(:full_ms, 0), :full_bonus, :rounded_bonus);

-- name: save_finding
INSERT INTO score_findings
VALUES (:student_id, :attempt, :problem, :rule, :severity, :found_severity, :detail, :staff_detail,
        :points, nullif(:ruling_id, 0), :staff_only);

-- name: save_decision
INSERT INTO score_decisions VALUES (:student_id, :decision_id, :is_mark, :points, :given, :text);

-- name: save_line
INSERT INTO score_lines VALUES (:student_id, :position, :kind, :subject, :points, :text);

-- name: save_class
INSERT OR REPLACE INTO settings (key, value)
VALUES ('ranking_gpu', nullif(:ranking_gpu, '')), ('curve', :curve),
       ('bonus_places', :bonus_places), ('board_url', :board_url);
DELETE FROM class_notes;

-- name: save_note
INSERT OR IGNORE INTO class_notes VALUES (:kind, :subject, :detail);

-- name: pseudonym_is_taken
SELECT count(*) FROM pseudonyms WHERE pseudonym = :pseudonym;

-- name: add_pseudonym
INSERT INTO pseudonyms (pseudonym, student_id, platform, platform_id, on_roster, own_upload_id)
VALUES (:pseudonym, :student_id, :platform, :platform_id, :on_roster, nullif(:own_upload_id, 0));

-- name: holding_decision
SELECT max(id) FROM decisions WHERE action IN ('release', 'rerank');

-- name: hold_rank
INSERT INTO held_ranks (decision_id, run_id, problem, case_name, rank, field, is_later)
VALUES (:decision_id, :run_id, :problem, :case_name, :rank, :field,
        EXISTS (SELECT 1 FROM settings WHERE key = 'class_held_by' AND value + 0 = :decision_id));

-- name: note_class_held
INSERT OR REPLACE INTO settings (key, value) VALUES ('class_held_by', :decision_id);

-- name: hold_place
INSERT OR IGNORE INTO held_places VALUES (:decision_id, :run_id, :total, :rank);

-- name: late_days_spent
SELECT student_id, free_late_days FROM scores WHERE free_late_days;
