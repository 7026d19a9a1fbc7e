-- name: score_mark_provisional
UPDATE scores AS sc SET provisional = CASE
    WHEN backend = 'emulator' THEN 'it was checked in the emulator, not on a GPU'
    WHEN EXISTS (SELECT 1 FROM entry_problems WHERE submission_id = sc.submission_id AND unchecked)
        THEN 'some cases have not been checked'
    WHEN gpu <> value AND EXISTS (SELECT 1 FROM timings t JOIN cases c USING (problem)
                                  WHERE t.run_id = sc.run_id AND c.name = case_name AND ranked)
        THEN 'it was timed on another model of GPU than the class'
    WHEN student_id IN (SELECT student_id FROM wanted_submissions
                        WHERE submission_id NOT IN (SELECT submission_id FROM entries))
        THEN 'another attempt has yet to be judged'
    ELSE '' END
FROM runs r JOIN settings ON key = 'ranking_gpu'
WHERE r.id = sc.run_id;

-- name: score_students
SELECT sc.student_id, sc.run_id, e.submission_id AS judged_id, e.late_days,
       (sc.submission_id IS NULL OR sc.run_id IS NOT NULL)
           AND sc.student_id NOT IN (SELECT student_id FROM excused) AS has_total
FROM scores sc LEFT JOIN entries e USING (submission_id);

-- name: score_problems
SELECT p.name, p.points AS max_base, p.bonus AS max_bonus, passed, failed, unchecked, withheld,
       passed_weight, checked_weight, base, unranked,
       passed AND per_trivial_weight < per_weight AS only_trivial,
       (SELECT count(*) FROM cases WHERE problem = p.name AND ranked) AS contests,
       (SELECT count(*) FROM case_ranks WHERE run_id = ?2 AND problem = p.name) AS ranks,
       (SELECT total(bonus) FROM case_ranks WHERE run_id = ?2 AND problem = p.name) AS bonus
FROM entry_problems JOIN problems p ON p.name = problem
WHERE submission_id = ?1 ORDER BY p.position;

-- name: score_set_bonus
UPDATE entry_problems SET bonus = ?3 WHERE submission_id = ?1 AND problem = ?2;

-- name: score_set_deduction
UPDATE entry_findings SET points = ?5
WHERE (student_id, submission_id, problem, rule) = (?1, ?2, ?3, ?4);

-- name: score_marks
-- What is taken away comes last, so that the floor of zero does not depend on the order.
SELECT label, points, comment FROM marks WHERE student_id = ?1 ORDER BY points < 0 NULLS LAST, id;

-- name: score_notes
WITH own AS (
    SELECT sc.*, e.number, s.patch_of, r.status, r.detail,
           (SELECT count(*) FROM submissions WHERE student_id = ?1 AND patch_of IS NULL) AS attempts
    FROM scores sc LEFT JOIN entries e USING (submission_id)
    LEFT JOIN submissions s ON s.id = sc.submission_id LEFT JOIN runs r ON r.id = sc.run_id
    WHERE sc.student_id = ?1)
SELECT 'excused' AS subject, reason AS text FROM excused WHERE student_id = ?1
UNION ALL
SELECT 'missing', 'nothing was handed in' FROM own WHERE submission_id IS NULL
UNION ALL
SELECT 'pending', 'the work has not been judged yet' FROM own
WHERE submission_id IS NOT NULL AND run_id IS NULL
UNION ALL
SELECT status, detail FROM own WHERE status <> 'graded'
UNION ALL
SELECT 'provisional', provisional FROM own WHERE provisional <> ''
UNION ALL
SELECT 'attempt', printf('number %d of %d counts, by the rule "%s"', number, attempts,
                         replace(value, '_', ' '))
FROM own JOIN settings ON key = 'attempt' WHERE attempts > 1 AND run_id IS NOT NULL
UNION ALL
SELECT 'patched', 'staff mended a copy, which counts as handed in with the original' FROM own
WHERE patch_of IS NOT NULL
UNION ALL
SELECT rule, printf('%s%s%s: %s%s', iif(ruling = '', '', ruling || ' '), severity,
                    iif(problem = '', '', ' in ' || problem), detail,
                    iif(reason IN ('', detail), '', ' (staff: ' || reason || ')'))
FROM all_findings WHERE student_id = ?1 AND (severity <> 'deduction' OR ruling = 'dismissed');

-- name: score_add_line
INSERT INTO score_lines (student_id, position, kind, subject, points, text)
VALUES (?1, ?2, ?3, ?4, ?5, ?6);

-- name: score_set_total
UPDATE scores SET base = ?2, bonus = ?3, deductions = ?4, total = ?5 WHERE student_id = ?1;

-- name: score_rank_totals
UPDATE scores SET rank = coalesce(h.rank, ranked.rank)
FROM (SELECT student_id, total, rank() OVER (ORDER BY total DESC) AS rank FROM scores
      WHERE run_id IS NOT NULL AND total IS NOT NULL) AS ranked
LEFT JOIN held_places h USING (student_id, total)
WHERE scores.student_id = ranked.student_id;

INSERT OR REPLACE INTO held_places (student_id, total, rank)
SELECT student_id, total, rank FROM scores
WHERE rank IS NOT NULL AND EXISTS (SELECT 1 FROM settings WHERE key = 'released_at');
