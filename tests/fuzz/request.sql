-- For request_fuzz.c: Ann is on the roster, and has one receipt.
INSERT INTO settings VALUES ('zone', 'UTC');
INSERT INTO upload_rules VALUES (1, 50, 1, 0, 'last', 0, 0, '');
INSERT INTO rosters VALUES (1, 1, '', 'UTC', 0);
INSERT INTO roster_rows (roster_id, line, student_id, name) VALUES (1, 1, 'ann', 'Ann');
INSERT INTO students VALUES ('ann', 'Ann', 'Amber Heron', 1, '', '', '', 'ann', NULL);
INSERT INTO submissions (sha256, file_name, sender) VALUES ('0', 'a.cu', 'ann');
INSERT INTO receipts VALUES (1, 1, 1, 0);
