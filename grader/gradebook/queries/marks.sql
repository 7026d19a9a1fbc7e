-- name: latest_adjustment
SELECT id, amount, unit, reason FROM score_decisions m JOIN decisions ON id = decision_id
WHERE m.student_id = :student_id AND is_mark AND action = 'adjust' ORDER BY id DESC LIMIT 1;

-- name: standing_mark
SELECT amount, unit, reason, decided_by FROM score_decisions m JOIN decisions ON id = decision_id
WHERE m.student_id = :student_id AND is_mark AND action = 'mark' AND subject = :label COLLATE NOCASE;
