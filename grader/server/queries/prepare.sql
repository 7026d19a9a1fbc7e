-- name: set_upload_rules
INSERT OR REPLACE INTO upload_rules
VALUES (1, :per_day, :mib, :opens_at, :attempt, :grace_minutes, :max_late_days, lower(:priced_rules));

-- name: has_upload_rules
SELECT count(*) FROM upload_rules;

-- name: queue_is_busy
SELECT EXISTS (SELECT 1 FROM queue WHERE state IN ('waiting', 'running'));

-- name: note_job_trouble
DELETE FROM settings WHERE key = 'trouble of ' || :job;
INSERT INTO settings SELECT 'trouble of ' || :job, :trouble WHERE :trouble <> '';

-- name: schedule_state
-- A row that is `running` is work too: its process may have been killed. Once grades are released,
-- only work that has no run at all starts a grading.
WITH work AS (
    SELECT is_timing FROM queue
    WHERE state = 'running' OR state = 'waiting' AND not_before <= strftime('%s', 'now') + 0),
release AS (SELECT EXISTS (SELECT 1 FROM releases) AS is_done)
SELECT EXISTS (SELECT 1 FROM receipts WHERE NOT is_scored) AS has_unscored,
       EXISTS (SELECT 1 FROM work) AS queue_has_work,
       EXISTS (SELECT 1 FROM work WHERE NOT is_timing) AS awaits_verdicts,
       iif(is_done, EXISTS (SELECT 1 FROM score_attempts WHERE preference AND run_id IS NULL),
           EXISTS (SELECT 1 FROM score_attempts)) AS may_lack_runs,
       NOT is_done AND (SELECT opens_at <= strftime('%s', 'now') + 0 FROM upload_rules) AS may_get_uploads,
       (SELECT coalesce(max(id), 0) FROM submissions) + (SELECT coalesce(max(id), 0) FROM rosters)
       + (SELECT coalesce(max(id), 0) FROM decisions WHERE action NOT IN ('mark', 'adjust')) AS facts
FROM release;
