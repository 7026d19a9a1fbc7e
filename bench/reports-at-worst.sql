-- Gives the class of made-up-class.sql the longest pages that a real one is likely to have: long
-- names, four deductions each, a note from intake about each, and a case that everybody fails.
BEGIN;
UPDATE roster_rows SET name = 'Sample Student with a Long Name ' || line;
INSERT INTO evidence (run_id, problem, rule, severity, detail)
SELECT id, '', column1, 'deduction', printf('%.200c', 'x')
FROM runs, (VALUES ('archive_format'), ('make_target'), ('missing_file'), ('report'))
WHERE submission_id IS NOT NULL;
INSERT INTO scan_notes (kind, subject, detail)
SELECT 'matched', student_id, printf('%.200c', 'x') FROM roster_rows;
UPDATE verdicts SET verdict = 'wrong_answer', detail = printf('%.200c', 'x')
WHERE run_id > 1 AND case_name = 'dim-odd' AND verdict = 'passed';
COMMIT;
