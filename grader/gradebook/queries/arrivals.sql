-- name: next_arrival
-- Staff's word that somebody is missing takes a number too, since it covers only what came before.
SELECT 1 + max((SELECT coalesce(max(arrival), 0) FROM submissions),
               (SELECT coalesce(max(arrival), 0) FROM rosters),
               (SELECT coalesce(max(moment), 0) FROM decisions WHERE action = 'missing'));

-- name: last_decision
SELECT coalesce(max(id), 0) FROM decisions;

-- name: roster_is_current
SELECT digest = :digest FROM rosters ORDER BY id DESC LIMIT 1;

-- name: add_roster
INSERT INTO rosters (arrival, digest, zone, has_teams) VALUES (:arrival, :digest, :zone, :has_teams);
SELECT last_insert_rowid();

-- name: add_roster_row
INSERT INTO roster_rows
VALUES (:roster_id, :line, :student_id, :name, :login, :platform, :platform_id, :team, :submitted_at,
        :email, :alias);

-- name: released_losses
-- Of all but those whose own work has changed: by a new upload of the team that they were in, or by
-- one that was renamed.
WITH renamed AS (
    SELECT submission_id AS original_id FROM decisions WHERE action = 'rename' AND id > :last_decision),
teams_then AS (SELECT student_id, count(*) OVER (PARTITION BY entrant) AS size FROM grades_then),
teams_now AS (SELECT id AS student_id, count(*) OVER (PARTITION BY entrant) AS size FROM students),
senders AS (
    SELECT student_id FROM score_attempts JOIN submissions s ON s.id = original_id
    JOIN teams_then USING (student_id) JOIN teams_now USING (student_id, size)
    WHERE arrival = :arrival)
SELECT student_id, printf('%s from %s to %s', student_id, t.grade, coalesce(n.grade, 'none')) AS loss
FROM grades_then t LEFT JOIN grades_now n USING (student_id)
WHERE coalesce(n.total, 0) < t.total AND student_id NOT IN senders
  AND student_id NOT IN (SELECT student_id FROM attempts_then JOIN renamed USING (original_id))
  AND student_id NOT IN (SELECT student_id FROM score_attempts JOIN renamed USING (original_id))
ORDER BY student_id;

-- name: begin_sightings
CREATE TEMP TABLE IF NOT EXISTS unseen_before (subject, detail, arrival);
DELETE FROM unseen_before;
INSERT INTO unseen_before SELECT subject, detail, arrival FROM unseen_work;
DELETE FROM scan_notes;
DELETE FROM unseen_work WHERE place IN (:place, '');
CREATE TEMP TABLE IF NOT EXISTS present (id INTEGER PRIMARY KEY);
DELETE FROM present;
CREATE TEMP TABLE IF NOT EXISTS unreadable (id, origin, platform, sender, file_name);
DELETE FROM unreadable;
INSERT INTO unreadable
SELECT id, origin, platform, sender, file_name FROM submissions WHERE sha256 = '' AND NOT is_void;
CREATE TEMP VIEW IF NOT EXISTS upload_names AS
SELECT s.id, sha256, serial, seen_ns, is_void, s.file_name, s.origin, s.platform, s.sender,
       s.sender_name, NOT EXISTS (SELECT 1 FROM renames WHERE submission_id = s.id) AS is_latest
FROM submissions s WHERE patch_of IS NULL
UNION ALL
SELECT s.id, sha256, serial, seen_ns, is_void, r.file_name, r.origin, r.platform, r.sender,
       r.sender_name, r.id = (SELECT max(id) FROM renames WHERE submission_id = s.id)
FROM submissions s JOIN renames r ON submission_id = s.id;

-- name: add_scan_note
INSERT OR IGNORE INTO scan_notes VALUES (:kind, :subject, :detail);

-- name: keep_unseen_notes
INSERT OR IGNORE INTO scan_notes
SELECT 'skipped', subject, printf('%s (when %s was last read)', detail, place) FROM unseen_work;

-- name: add_unseen_work
INSERT OR IGNORE INTO unseen_work (place, subject, is_unread, detail, arrival)
SELECT :place, :subject, :is_unread, :detail, coalesce(min(arrival), :arrival)
FROM unseen_before WHERE (subject, detail) = (:subject, :detail);

-- name: list_unread
SELECT subject, detail, count(*) OVER () AS count FROM scan_notes WHERE kind = 'unread';

-- name: add_submission
INSERT INTO submissions (sha256, file_name, origin, platform, sender, sender_name, patch_of,
                         is_document, commit_id, submitted_at, serial, arrival, dropped_ns,
                         marked_late, seen_ns, trouble, is_typed, has_report)
VALUES (:sha256, :file_name, :origin, :platform, :sender, :sender_name, nullif(:patch_of, 0),
        :is_document, :commit_id, :submitted_at, nullif(:serial, 0), :arrival, :dropped_ns,
        :marked_late, :dropped_ns, :trouble, :is_typed, :has_report);
SELECT last_insert_rowid();

-- name: see_submission
-- The time in a name is read anew, in case the course's zone has been corrected.
INSERT OR IGNORE INTO present VALUES (:id);
DELETE FROM unseen_work WHERE place = (SELECT place FROM submissions WHERE id = :id);
UPDATE submissions SET seen_ns = :seen_ns, marked_late = :marked_late, place = :place,
                       submitted_at = coalesce(:submitted_at, submitted_at),
                       has_report = max(has_report, :has_report)
WHERE id = :id AND (has_report < :has_report OR (seen_ns, marked_late, place, submitted_at)
                    IS NOT (:seen_ns, :marked_late, :place, coalesce(:submitted_at, submitted_at)));

-- name: unsee_submission
-- Its file is a new attempt's now, and a rename must not be taken for this one's.
UPDATE submissions SET seen_ns = dropped_ns WHERE id = :id;

-- name: find_submission
-- Only its name says whose a Moodle group's folder is, so under another it is another upload.
-- Canvas's attachment numbers are the same whether or not it hides who its users are.
SELECT id FROM upload_names
WHERE sha256 = :sha256 AND file_name = :file_name AND (is_latest OR :by_former_name)
  AND coalesce(serial, 0) = :serial
  AND (origin = :origin AND platform NOT IN ('github', 'gradescope') AND :platform <> 'github'
       OR platform = :platform AND (platform = '' OR sender = :sender)
          AND (platform <> 'moodle' OR sender_name = :sender_name)
       OR platform = 'canvas' AND :sender GLOB 'anon_*' AND (serial OR file_name GLOB '*.html')
          AND sender NOT GLOB 'anon_*')
  AND (seen_ns = :seen_ns OR NOT :by_date)
ORDER BY id DESC LIMIT 1;

-- name: find_unreadable
SELECT max(id) FROM upload_names
WHERE origin = :origin AND is_latest AND NOT is_void
  AND (sha256 = '' OR seen_ns AND seen_ns = :seen_ns);

-- name: void_unreadable
UPDATE submissions SET is_void = 1
WHERE id IN (SELECT id FROM unreadable
             WHERE origin = :origin OR (platform, sender, file_name) = (:platform, :sender, :file_name));

-- name: find_renamed
SELECT id, origin,
       (SELECT min(student_id) FROM score_attempts WHERE original_id = n.id) AS student_id,
       (SELECT submitted_at FROM score_attempts WHERE original_id = n.id AND time_source = 'roster')
           AS roster_time
FROM upload_names n
WHERE sha256 = :sha256 AND is_latest
  AND (id NOT IN (SELECT id FROM present) AND iif(:by_entry,
           'moodle' NOT IN (platform, :platform) AND (platform, sender) <> (:platform, :sender)
           AND substr('/' || origin, -length(:entry) - 1) = '/' || :entry,
           seen_ns = :seen_ns)
       OR :platform = 'canvas' AND sender GLOB 'anon_*' AND :sender NOT GLOB 'anon_*'
          AND (coalesce(serial, 0), file_name) = (:serial, :file_name)
          AND (serial OR file_name GLOB '*.html'))
ORDER BY id DESC LIMIT 1;

-- name: add_rename
INSERT INTO renames (submission_id, file_name, origin, platform, sender, sender_name, file_ns)
VALUES (:id, :file_name, :origin, :platform, :sender, :sender_name, :seen_ns);
UPDATE submissions SET serial = nullif(:serial, 0) WHERE id = :id;

-- name: list_received
SELECT student_id, number, a.submitted_at, time_source, marked_late, a.origin, commit_id, withdrawn,
       (SELECT origin FROM submissions WHERE id = a.submission_id AND patch_of) AS patch
FROM score_attempts a JOIN submissions s ON s.id = original_id
WHERE :student_id IS NULL OR student_id = :student_id ORDER BY student_id, number;

-- name: list_intake_notes
SELECT kind, subject, detail FROM intake_notes ORDER BY kind, subject;

-- name: list_missing
SELECT student_id AS id, name, status FROM grades WHERE on_roster AND submission_id IS NULL;

-- name: list_doubts
SELECT detail, iif(count(*) > 5, count(*) || ' students', group_concat(student_id, ', ')) AS who
FROM scores WHERE status = 'pending' AND submission_id IS NULL GROUP BY detail ORDER BY count(*), 1;

-- name: list_unknown
SELECT id, name FROM students
WHERE NOT on_roster AND EXISTS (SELECT 1 FROM students WHERE on_roster);

-- name: count_class
SELECT (SELECT count(*) FROM students WHERE on_roster) AS on_roster,
       count(DISTINCT student_id) AS senders, count(DISTINCT original_id) AS attempts
FROM score_attempts;

-- name: count_teams
SELECT count(*) AS teams, min(size) AS smallest, max(size) AS largest
FROM (SELECT count(*) AS size FROM students WHERE team <> '' GROUP BY entrant);
