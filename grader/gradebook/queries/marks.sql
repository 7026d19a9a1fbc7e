-- name: latest_adjustment
SELECT id, amount, unit, reason FROM score_decisions m JOIN decisions ON id = decision_id
WHERE m.student_id = :student_id AND is_mark AND action = 'adjust' ORDER BY id DESC LIMIT 1;

-- name: latest_extension
SELECT max(id) FROM score_decisions own JOIN decisions d ON id = decision_id
WHERE own.student_id = :student_id AND action = 'extend'
  AND NOT EXISTS (SELECT 1 FROM decisions WHERE undoes = d.id);

-- name: standing_mark
SELECT coalesce(given, amount) AS amount, unit, reason, decided_by, items, by_items, detail,
       EXISTS (SELECT 1 FROM outdated_marks WHERE student_id = :student_id AND label = :label)
           AS is_outdated
FROM score_decisions m JOIN decisions ON id = decision_id
WHERE m.student_id = :student_id AND is_mark AND action = 'mark' AND subject = :label COLLATE NOCASE;

-- The one student whom a roster knows by that login, address, GitHub name or platform's number.
-- name: student_by_other_name
SELECT id FROM (
    SELECT s.id, count(DISTINCT s.id) AS found
    FROM roster_rows r JOIN students s ON s.id = r.student_id
    WHERE iif(:number <> '', r.platform = :platform AND r.platform_id = :number,
              :who COLLATE NOCASE IN (r.login, r.email, r.alias)))
WHERE found = 1;
