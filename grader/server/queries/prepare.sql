-- name: set_upload_rules
INSERT OR REPLACE INTO upload_rules
VALUES (1, :per_day, :mib, :opens_at, :attempt, :grace_minutes, :max_late_days);

-- name: has_unscored_uploads
SELECT EXISTS (SELECT 1 FROM receipts WHERE NOT is_scored);

-- name: note_uploads_scored
UPDATE receipts SET is_scored = 1 WHERE NOT is_scored;
