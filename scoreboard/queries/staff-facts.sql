-- What only the staff's pages are made from. facts.sql has the rest, and says how it is used.

-- Runs inside the snapshot's transaction, after snapshot_begin.
-- name: snapshot_for_staff
SELECT 1;

-- A change here rewrites every page.
-- name: staff_facts_of_class
SELECT 1;

-- A row for each student, in their order.
-- name: staff_facts_of_students
SELECT '' AS page_facts, '' AS runs_facts FROM seen_students ORDER BY student;
