-- Format 2 keeps what format 1 observed as it is. All else is set aside here, and 2-carry.sql
-- brings it back in its new shape.

CREATE TEMP TABLE old_students AS SELECT * FROM students;
CREATE TEMP TABLE old_aliases AS SELECT * FROM aliases WHERE kind = 'id';
CREATE TEMP TABLE old_submissions AS SELECT * FROM submissions;
CREATE TEMP TABLE old_notes AS SELECT * FROM intake_notes;
CREATE TEMP TABLE old_decisions AS SELECT * FROM decisions;
CREATE TEMP TABLE old_held_ranks AS SELECT * FROM held_ranks;
CREATE TEMP TABLE old_held_places AS SELECT * FROM held_places;
CREATE TEMP TABLE old_cases AS SELECT * FROM cases;
CREATE TEMP TABLE old_entries AS SELECT * FROM entries;
CREATE TEMP TABLE old_findings AS SELECT * FROM entry_findings;
CREATE TEMP TABLE old_problems AS SELECT * FROM entry_problems;
CREATE TEMP TABLE old_ranks AS SELECT * FROM case_ranks;
CREATE TEMP TABLE old_grades AS SELECT * FROM grades;
CREATE TEMP TABLE old_attempts AS SELECT * FROM attempts;
CREATE TEMP TABLE old_wanted AS SELECT * FROM wanted_submissions;
CREATE TEMP TABLE old_current_runs AS SELECT * FROM current_runs;
CREATE TEMP TABLE old_excused AS SELECT * FROM excused;
CREATE TEMP TABLE old_marks AS SELECT * FROM marks;

DROP VIEW staff_times;
DROP VIEW explanations;
DROP VIEW findings;
DROP VIEW all_findings;
DROP VIEW case_results;
DROP VIEW problem_results;
DROP VIEW grades;
DROP VIEW marks;
DROP VIEW excused;
DROP VIEW counting_runs;
DROP VIEW wanted_submissions;
DROP VIEW attempts;
DROP VIEW current_runs;

DROP TABLE scores;
DROP TABLE case_ranks;
DROP TABLE entry_problems;
DROP TABLE entry_findings;
DROP TABLE entries;
DROP TABLE own_rules;
DROP TABLE extensions;
DROP TABLE cases;
DROP TABLE held_places;
DROP TABLE held_ranks;
DROP TABLE decisions;
DROP TABLE intake_notes;
DROP TABLE submissions;
DROP TABLE aliases;
DROP TABLE students;
