-- The names under which Moodle and Canvas take feedback back. A wrong one would show a grade to
-- somebody else, so whoever is in doubt gets none.

-- Of each entrant and platform, the newest upload, under its latest name. One that staff moved to
-- them came through somebody else's account. `is_own` says that the sender's number is a member's.
-- name: zip_snapshot
CREATE TEMP TABLE sent_uploads AS
WITH named AS (
    SELECT st.entrant, st.team, s.id, s.serial, a.number,
           coalesce(r.platform, s.platform) AS platform, coalesce(r.sender, s.sender) AS sender,
           coalesce(r.sender_name, s.sender_name) AS sender_name,
           coalesce(r.file_name, s.file_name) AS file_name
    FROM students st JOIN score_attempts a ON a.student_id = st.id
    JOIN submissions s ON s.id = a.original_id
    LEFT JOIN renames r ON r.id = (SELECT max(id) FROM renames WHERE submission_id = s.id)),
judged AS (
    SELECT *, (entrant, platform, sender) IN (SELECT entrant, platform, platform_id FROM students)
              AND NOT (platform = 'moodle' AND team <> '' AND sender_name = replace(team, '_', ' '))
              AS is_own
    FROM named WHERE platform IN ('moodle', 'canvas'))
SELECT entrant, platform, sender, serial, file_name, is_own,
       max(iif(platform = 'canvas', serial, number))
FROM judged
WHERE is_own OR id NOT IN (SELECT submission_id FROM decisions WHERE action = 'assign')
GROUP BY entrant, platform;
CREATE INDEX temp.sent_uploads_by_entrant ON sent_uploads (entrant, platform);

-- An appeal is personal, and the platform may show a member's page to the whole team.
DELETE FROM seen_appeals WHERE student IN (SELECT student FROM seen_students WHERE team <> '');

-- All that a teammate would learn from the student's page.
CREATE TEMP TABLE personal_facts AS
SELECT student, entrant, json_array(hold, e.excused, points,
    (SELECT group_concat(json_array(kind, subject, points, text)) FROM seen_explanations
     WHERE student = s.student),
    (SELECT group_concat(due_at) FROM score_attempts WHERE student_id = s.student_id)) AS facts
FROM exported e JOIN seen_students s USING (student);

-- `file` is NULL for a student whom the platform would not find. Members of a team have the same
-- one if the platform shows it to them all.
--
-- Moodle reads the number after the first underscore. Where its download has groups' folders, it
-- reads every number as a group's.
--
-- Canvas reads the first two parts that are numbers, as a user and an attachment of their present
-- submission, or anon_ID and the attachment. It shows the file to their whole group.
-- name: zip_students
WITH class AS MATERIALIZED (
    SELECT EXISTS (SELECT 1 FROM sent_uploads WHERE platform = 'moodle' AND NOT is_own) AS by_group,
           EXISTS (SELECT 1 FROM seen_students WHERE team <> '') AS has_teams),
teams AS MATERIALIZED (
    SELECT entrant, count(DISTINCT facts) > 1 AS differs FROM personal_facts GROUP BY entrant),
placed AS (
    SELECT e.*, s.entrant, u.file_name, differs, :platform = 'canvas' OR by_group AS is_shared,
           CASE WHEN :platform = 'canvas' THEN sender || '_' || serial
                WHEN by_group THEN iif(NOT is_own AND sender GLOB '[1-9]*', sender, NULL)
                WHEN e.platform = 'moodle' AND (is_own OR NOT has_teams)
                    THEN nullif(e.platform_id, '') END AS numbers
    FROM exported e JOIN seen_students s USING (student) JOIN teams USING (entrant) CROSS JOIN class
    LEFT JOIN sent_uploads u ON u.entrant = s.entrant AND u.platform = :platform)
SELECT *, iif(numbers GLOB 'anon_*', '',
              'id' || replace(iif(is_shared, entrant, student_id), '_', '-') || '_') || numbers ||
          iif(:platform = 'moodle', '_assignsubmission_file', '') || '_feedback' AS file
FROM placed ORDER BY entrant, student;
