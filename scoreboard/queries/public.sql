-- The public page. Rows are ordered by results and pseudonyms alone, since the order of ids or of
-- arrival would tell who is who, and `student` is only ever an argument.

-- name: report_figures
WITH ranked AS (
    SELECT total, cases_passed AND cases_passed + cases_unchecked = cases_total AS flawless,
           row_number() OVER (ORDER BY total) AS place, count(*) OVER () AS entries
    FROM ranked_entrants)
SELECT count(*) AS entries, count(*) FILTER (WHERE flawless) AS flawless, max(total) AS best,
       avg(total) FILTER (WHERE place IN ((entries + 1) / 2, entries / 2 + 1)) AS middle
FROM ranked;

-- name: report_standings
SELECT student, pseudonym, rank, total, bonus, provisional,
       round(100 * max(total - bonus, 0) / (full_base + full_bonus), 1) AS base_width,
       round(100 * min(bonus, total) / (full_base + full_bonus), 1) AS bonus_width
FROM ranked_entrants, seen_class ORDER BY rank, total DESC, pseudonym;

-- name: report_timed_students
SELECT student, pseudonym FROM seen_students WHERE student IN (SELECT student FROM plot_marks)
ORDER BY bonus DESC, pseudonym;

-- name: report_student_times
SELECT m.figure, m.measure, m.kernel_ms, m.rank
FROM plot_axes a LEFT JOIN plot_marks m ON m.slot = a.slot AND m.student = :student ORDER BY a.slot;
