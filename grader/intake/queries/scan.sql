-- name: begin_scan
CREATE TEMP TABLE IF NOT EXISTS found (batch, origin, platform, sender, name, file_name, kind,
                                       serial, time, late, sha256, dropped_ns, commit_id);
CREATE INDEX IF NOT EXISTS found_by_batch ON found (batch);
CREATE TEMP TABLE IF NOT EXISTS present (id INTEGER PRIMARY KEY, dropped_ns);
DELETE FROM found;
DELETE FROM present;
DELETE FROM intake_notes WHERE kind <> 'roster';

-- name: add_intake_note
INSERT OR IGNORE INTO intake_notes VALUES (?1, ?2, ?3);

-- name: known_file
SELECT sha256 FROM known_files WHERE signature = ?1 AND member = '';

-- name: upload_is_known
SELECT count(*) FROM known_files WHERE signature = ?1 AND member = '';

-- name: known_members
SELECT member, sha256 FROM known_files WHERE signature = ?1 AND member NOT IN ('', '/');

-- name: download_is_known
SELECT count(*) FROM known_files WHERE signature = ?1 AND member = '/';

-- name: remember_file
INSERT OR REPLACE INTO known_files VALUES (?1, ?2, ?3);

-- name: add_found
-- A platform's files of one student and time are one batch. Any other file is a batch by itself.
INSERT INTO found
VALUES (iif(?3 = '', ?2, printf('%s//%s/%s/%s', ?1, ?3, ?4, ?9)),
        ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13);

-- name: found_batches
-- origin, serial and dropped_ns describe the loose files, which yield to an archive beside them.
SELECT batch, platform, sender, name, time, commit_id, max(late) AS late,
       min(origin) AS any_origin,
       min(origin) FILTER (WHERE kind NOT IN ('whole', 'aside')) AS origin,
       coalesce(max(serial) FILTER (WHERE kind = 'source'),
                max(serial) FILTER (WHERE kind <> 'whole')) AS serial,
       iif(sum(kind = 'whole'), 0, max(dropped_ns)) AS dropped_ns,
       max(sha256) FILTER (WHERE kind = 'aside') AS receipt,
       sum(kind <> 'aside') AS files, sum(kind = 'whole') AS wholes,
       sum(kind = 'source') AS sources, sum(kind = 'other') AS others
FROM found GROUP BY batch ORDER BY wholes + sources + others = 0, batch;

-- name: found_in_batch
SELECT origin, file_name, sha256, serial, dropped_ns FROM found
WHERE batch = ?1 AND kind <> 'aside' AND (kind = 'whole') = ?2 ORDER BY serial, file_name;

-- name: has_other_attempt
SELECT count(*) > 0 AND NOT max(origin = ?2) FROM submissions WHERE student_id = ?1;

-- name: next_arrival
SELECT coalesce(max(arrival), 0) + 1 FROM submissions;

-- name: record_attempt
-- The same bytes under the same name and serial number are the same attempt. Without a roster
-- its name may have been cut in the wrong place, as 2021-007-Bo is.
UPDATE submissions SET student_id = ?1
WHERE sha256 = ?3 AND origin = ?8 AND student_id <> ?1
  AND NOT (SELECT on_roster FROM students WHERE id = student_id);
INSERT INTO submissions (student_id, file_name, sha256, serial, origin, commit_id, arrival,
                         dropped_ns)
SELECT ?1, ?2, ?3, nullif(?4, 0), ?8, ?9, ?10, ?11
WHERE NOT EXISTS (SELECT 1 FROM submissions WHERE student_id = ?1 AND file_name = ?2
                  AND sha256 = ?3 AND serial IS nullif(?4, 0) AND patch_of IS NULL);
INSERT OR REPLACE INTO present
SELECT id, ?11 FROM submissions
WHERE student_id = ?1 AND file_name = ?2 AND sha256 = ?3 AND serial IS nullif(?4, 0)
  AND patch_of IS NULL;
UPDATE submissions
SET marked_late = ?7,
    submitted_at = iif(?5 AND time_source <> 'staff', ?6, submitted_at),
    time_source = iif(?5 AND time_source <> 'staff', 'platform', time_source)
WHERE id = last_insert_rowid() /* that of present, and so the attempt's */;

-- name: welcome_back_attempts
-- An earlier attempt that nothing dates becomes the latest again if its file has been saved in
-- place of the latest one's. An old download that is merely read again has an old date.
UPDATE submissions AS s SET arrival = ?1, dropped_ns = p.dropped_ns
FROM present p
WHERE p.id = s.id AND s.serial IS NULL AND s.submitted_at IS NULL
  AND p.dropped_ns > (SELECT iif(id IN (SELECT id FROM present), NULL, dropped_ns)
                      FROM submissions WHERE student_id = s.student_id AND patch_of IS NULL
                      ORDER BY attempt DESC LIMIT 1);
INSERT OR IGNORE INTO intake_notes
SELECT 'returned', student_id, printf('%s is back, and is the latest attempt again', origin)
FROM submissions s
WHERE arrival = ?1 AND EXISTS (SELECT 1 FROM submissions WHERE student_id = s.student_id
                               AND attempt > s.attempt AND arrival < ?1)
  AND serial IS NULL AND submitted_at IS NULL;

-- name: note_doubled_attempts
INSERT OR IGNORE INTO intake_notes
SELECT 'doubled', student_id,
       printf('has %s; the latest is taken to be %s', group_concat(origin, ' and '),
              (SELECT origin FROM submissions WHERE student_id = s.student_id AND patch_of IS NULL
               ORDER BY attempt DESC LIMIT 1))
FROM submissions s JOIN present USING (id)
GROUP BY student_id
HAVING count(DISTINCT sha256) > 1;
