-- The staff's page about how far marking has come. It has a row for each student with work to mark.

-- name: marking_counts
SELECT (SELECT count(*) FROM seen_criteria) AS criteria, count(*) AS entrants,
       count(*) FILTER (WHERE NOT unmarked) AS marked,
       iif(EXISTS (SELECT 1 FROM staff_viewer), 'mark', 'students') AS folder
FROM staff_marking;

-- name: marking_shares
SELECT marker, count(*) AS size, count(*) FILTER (WHERE NOT unmarked) AS done FROM staff_marking
WHERE EXISTS (SELECT 1 FROM staff_marking WHERE marker <> '')
GROUP BY marker ORDER BY marker = '', marker;

-- name: marking_columns
SELECT label, most, (SELECT avg(points) FROM staff_marks WHERE label = c.label) AS mean
FROM seen_criteria c ORDER BY position;

-- name: marking_students
SELECT student, student_id, name, team, marker, unmarked
FROM seen_students JOIN staff_marking USING (entrant) WHERE NOT excused ORDER BY student;

-- name: marking_cells
SELECT points FROM seen_criteria c LEFT JOIN staff_marks m ON student = :student AND m.label = c.label
ORDER BY position;
