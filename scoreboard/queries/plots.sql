-- The plots of the class's times. Positions are percentages of the plot, from its top left.

-- Only the model of GPU that the class is ranked on is plotted.
-- name: report_lay_out_plots
DROP TABLE IF EXISTS temp.plot_marks;
DROP TABLE IF EXISTS temp.plot_axes;

CREATE TEMP TABLE plot_marks AS
SELECT c.slot, s.entry, name, pseudonym, r.rank, median_ms, low_ms, high_ms,
       row_number() OVER (PARTITION BY c.slot ORDER BY median_ms, pseudonym) AS place
FROM seen_class CROSS JOIN seen_cases c CROSS JOIN seen_students s
CROSS JOIN seen_results r ON r.entry = s.entry AND r.slot = c.slot
WHERE c.ranked AND r.rank IS NOT NULL AND s.gpu = ranking_gpu;
CREATE INDEX temp.plot_marks_by_slot ON plot_marks (slot, entry);

-- `top` and `span` are in powers of ten, with some room at both ends.
CREATE TEMP TABLE plot_axes AS
WITH ranges AS (
    SELECT slot, count(*) AS entries, min(median_ms) AS best_ms, max(median_ms) AS worst_ms,
           min(low_ms) AS least_ms, max(high_ms) AS most_ms
    FROM plot_marks GROUP BY slot),
ends AS (
    SELECT r.*, s.median_ms AS staff_ms, s.low_ms AS staff_low_ms, s.high_ms AS staff_high_ms,
           log10(max(most_ms, coalesce(s.high_ms, most_ms))) + 0.15 AS top,
           log10(min(least_ms, coalesce(s.low_ms, least_ms))) - 0.25 AS bottom
    FROM ranges r JOIN seen_class
    LEFT JOIN seen_staff_runs s ON s.slot = r.slot AND s.gpu = ranking_gpu)
SELECT *, top - bottom AS span FROM ends;

-- One row, or none if nobody has a rank for speed.
-- name: report_any_plots
SELECT 1 FROM plot_axes LIMIT 1;

-- name: report_plots
SELECT slot, problem, case_name, entries, best_ms, worst_ms, staff_ms,
       (SELECT avg(median_ms) FROM plot_marks
        WHERE slot = a.slot AND place IN ((entries + 1) / 2, entries / 2 + 1)) AS middle_ms,
       round(100 * (top - log10(staff_ms)) / span, 1) AS staff_y,
       round(100 * (top - log10(staff_high_ms)) / span, 1) AS staff_top,
       round(100 * log10(staff_high_ms / staff_low_ms) / span, 1) AS staff_height,
       CASE WHEN entries <= 30 THEN 3 WHEN entries <= 100 THEN 2 ELSE 1.2 END AS radius,
       max(2, min(18, 160 / entries)) AS bar
FROM plot_axes a JOIN seen_cases USING (slot) ORDER BY slot;

-- name: report_ticks
WITH RECURSIVE powers (power) AS (SELECT -6 UNION ALL SELECT power + 1 FROM powers WHERE power < 6),
factors (factor) AS (VALUES (1), (2), (5))
SELECT factor * pow(10, power) AS ms, round(100 * (top - power - log10(factor)) / span, 1) AS y
FROM plot_axes, powers, factors
WHERE slot = ?1 AND y BETWEEN 0 AND 100 AND (factor = 1 OR span < 2.1);

-- name: report_marks
SELECT pseudonym, iif(?2 + 0, name || ', ', '') || pseudonym AS label,
       round(100 * (place - 0.5) / entries, 2) AS x,
       round(100 * (top - log10(median_ms)) / span, 1) AS y,
       round(100 * (top - log10(low_ms)) / span, 1) AS low_y,
       round(100 * (top - log10(high_ms)) / span, 1) AS high_y, rank, median_ms, low_ms, high_ms
FROM plot_axes JOIN plot_marks USING (slot) WHERE slot = ?1 ORDER BY place;
