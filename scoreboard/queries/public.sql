-- The public pages. Rows are ordered by results and pseudonyms alone, since the order of ids or of
-- arrival would tell who is who. They show totals and ranked times, and nothing that a total is made
-- of: beside the cases passed or the bonus, a total would give away a violation or a deduction.

-- name: report_figures
WITH ranked AS (
    SELECT total, row_number() OVER (ORDER BY total) AS place, count(*) OVER () AS entries
    FROM ranked_entrants)
SELECT count(*) AS entries, max(total) AS best,
       avg(total) FILTER (WHERE place IN ((entries + 1) / 2, entries / 2 + 1)) AS middle
FROM ranked;

-- After the release, unequal totals may hold one rank. That is no tie.
-- name: public_standings
SELECT pseudonym, rank, total, provisional,
       (rank, total) IN (SELECT rank, total FROM ranked_entrants GROUP BY 1, 2 HAVING count(*) > 1) AS tied,
       CAST(min(100, 100 * total / (full_base + full_bonus)) AS INTEGER) AS width
FROM ranked_entrants, seen_class ORDER BY rank, total DESC, pseudonym;

-- The outermost rows of the pages about one ranked case each.
-- name: public_cases
SELECT slot, problem, case_name, entries, measure, staff, seen_class.*
FROM plot_axes JOIN seen_cases USING (slot), seen_class ORDER BY slot;

-- name: public_times
SELECT pseudonym, rank, tied, measure, low, high, median, kernel_ms FROM plot_marks
WHERE slot = :slot ORDER BY rank, place;
