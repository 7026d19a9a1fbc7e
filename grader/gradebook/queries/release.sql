-- name: is_released
SELECT count(*) FROM releases;

-- name: add_release
INSERT INTO releases (decision_id, cases_version, last_run_id, last_grading_id, last_decision_id)
VALUES (:decision_id, :cases_version, (SELECT coalesce(max(id), 0) FROM runs),
        (SELECT coalesce(max(id), 0) FROM gradings), :decision_id);
