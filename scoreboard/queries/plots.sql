-- The plots of the class's times. Positions are percentages of the plot, from its top left.

-- Only the model of GPU that the class is ranked on is plotted. Returns the number of plots.
-- name: report_lay_out_plots
DROP TABLE IF EXISTS temp.plot_marks;
DROP TABLE IF EXISTS temp.plot_axes;

-- A figure is in milliseconds, or in cycles if the case has a measure. A team has one mark.
-- Templates bind text, which equals a number only in a column that has a type.
CREATE TEMP TABLE plot_marks AS
SELECT c.slot, CAST(min(s.student) AS INTEGER) AS student, iif(team = '', name, team) AS name,
       pseudonym, r.rank, measure, kernel_ms,
       coalesce(cycles, median_ms) AS figure, low_ms * coalesce(cycles / median_ms, 1) AS low,
       high_ms * coalesce(cycles / median_ms, 1) AS high,
       row_number() OVER (PARTITION BY c.slot ORDER BY median_ms, pseudonym) AS place
FROM seen_class CROSS JOIN seen_cases c CROSS JOIN seen_students s
CROSS JOIN seen_results r ON r.student = s.student AND r.slot = c.slot
WHERE c.ranked AND r.rank IS NOT NULL AND s.gpu = ranking_gpu GROUP BY c.slot, entrant;
CREATE INDEX temp.plot_marks_by_slot ON plot_marks (slot, student);

-- `top` and `span` are in powers of ten, with some room at both ends.
CREATE TEMP TABLE plot_axes AS
WITH ranges AS (
    SELECT slot, count(*) AS entries, max(measure) AS measure, min(figure) AS best,
           max(figure) AS worst, min(low) AS least, max(high) AS most
    FROM plot_marks GROUP BY slot),
ends AS (
    SELECT r.*, median_ms * scale AS staff, low_ms * scale AS staff_low,
           high_ms * scale AS staff_high,
           log10(max(most, coalesce(high_ms * scale, most))) + 0.15 AS top,
           log10(min(least, coalesce(low_ms * scale, least))) - 0.25 AS bottom
    FROM ranges r JOIN seen_class
    LEFT JOIN seen_staff_runs s ON s.slot = r.slot AND s.gpu = ranking_gpu)
SELECT *, top - bottom AS span FROM ends;

SELECT count(*) FROM plot_axes;

-- name: report_plots
SELECT slot, problem, case_name, entries, measure, best, worst, staff,
       (SELECT avg(figure) FROM plot_marks
        WHERE slot = a.slot AND place IN ((entries + 1) / 2, entries / 2 + 1)) AS middle,
       round(100 * (top - log10(staff)) / span, 1) AS staff_y,
       round(100 * (top - log10(staff_high)) / span, 1) AS staff_top,
       round(100 * log10(staff_high / staff_low) / span, 1) AS staff_height,
       CASE WHEN entries <= 30 THEN 3 WHEN entries <= 100 THEN 2 ELSE 1.2 END AS radius,
       max(2, min(18, 160 / entries)) AS bar
FROM plot_axes a JOIN seen_cases USING (slot) ORDER BY slot;

-- name: report_ticks
WITH RECURSIVE powers (power) AS (SELECT -6 UNION ALL SELECT power + 1 FROM powers WHERE power < 6),
factors (factor) AS (VALUES (1), (2), (5))
SELECT factor * pow(10, power) AS tick, round(100 * (top - power - log10(factor)) / span, 1) AS y
FROM plot_axes, powers, factors
WHERE slot = :slot AND y BETWEEN 0 AND 100 AND (factor = 1 OR span < 2.1);

-- name: report_marks
SELECT pseudonym, iif(:with_names + 0, name || ', ', '') || pseudonym AS label,
       round(100 * (place - 0.5) / entries, 2) AS x,
       round(100 * (top - log10(figure)) / span, 1) AS y,
       round(100 * (top - log10(low)) / span, 1) AS low_y,
       round(100 * (top - log10(high)) / span, 1) AS high_y, rank, plot_marks.measure, figure, low, high
FROM plot_axes JOIN plot_marks USING (slot) WHERE slot = :slot ORDER BY place;
