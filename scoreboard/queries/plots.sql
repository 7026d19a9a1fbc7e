-- The plots of the class's times. Positions are percentages of the plot, from its top left.

-- Only the model of GPU that the class is ranked on is plotted. Returns the number of plots.
-- name: report_lay_out_plots
DROP TABLE IF EXISTS temp.plot_marks;
DROP TABLE IF EXISTS temp.plot_axes;

-- `low` is the ranked time and `high` its reach, in milliseconds, or in cycles if the case has a
-- measure. A team has one mark. Templates bind text, which equals a number only in a column that
-- has a type.
CREATE TEMP TABLE plot_marks (
    slot INTEGER, place INTEGER, student INTEGER, pseudonym, rank, tied, measure, low, high, median,
    kernel_ms, PRIMARY KEY (slot, place)) WITHOUT ROWID;
INSERT INTO plot_marks
SELECT slot, row_number() OVER (PARTITION BY slot ORDER BY ranked_ms, pseudonym), student, pseudonym,
       r.rank, tied, measure, ranked_ms * scale, reach_ms * scale, median_ms * scale, kernel_ms
FROM (SELECT min(student) AS student, pseudonym FROM seen_students, seen_class
      WHERE gpu = ranking_gpu AND EXISTS (SELECT 1 FROM seen_results r
                                          WHERE r.student = seen_students.student AND r.rank)
      GROUP BY entrant)
CROSS JOIN seen_results r USING (student) CROSS JOIN seen_cases USING (slot)
WHERE ranked AND r.rank IS NOT NULL;

-- `top` and `span` are in powers of ten, with some room at both ends. One mark in `stride` is drawn.
CREATE TEMP TABLE plot_axes AS
WITH ranges AS (
    SELECT slot, count(*) AS entries, max(measure) AS measure, min(low) AS best, max(low) AS worst,
           max(high) AS most
    FROM plot_marks GROUP BY slot),
ends AS (
    SELECT r.*, median_ms * scale AS staff,
           log10(max(most, coalesce(median_ms * scale, most))) + 0.15 AS top,
           log10(min(best, coalesce(median_ms * scale, best))) - 0.25 AS bottom
    FROM ranges r JOIN seen_class
    LEFT JOIN seen_staff_runs s ON s.slot = r.slot AND s.gpu = ranking_gpu)
SELECT *, top - bottom AS span, iif(entries <= 300, 1, entries / 100) AS stride FROM ends;

SELECT count(*) FROM plot_axes;

-- name: report_plots
SELECT slot, problem, case_name, entries, measure, best, worst, staff, stride, stride > 1 AS thinned,
       round(100 * (top - log10(staff)) / span, 1) AS staff_y,
       CASE WHEN entries <= 30 THEN 2.5 WHEN entries <= 100 THEN 2 ELSE 1.2 END AS radius,
       max(2, min(18, 160 / entries)) AS bar
FROM plot_axes a JOIN seen_cases USING (slot) ORDER BY slot;

-- name: report_ticks
WITH RECURSIVE powers (power) AS (SELECT -6 UNION ALL SELECT power + 1 FROM powers WHERE power < 6),
factors (factor) AS (VALUES (1), (2), (5))
SELECT factor * pow(10, power) AS tick, round(100 * (top - power - log10(factor)) / span, 1) AS y
FROM plot_axes, powers, factors
WHERE slot = :slot AND y BETWEEN 0 AND 100 AND (factor = 1 OR span < 2.1);

-- name: report_marks
SELECT pseudonym, round(100 * (place - 0.5) / entries, 2) AS x,
       round(100 * (top - log10(low)) / span, 1) AS low_y,
       round(100 * (top - log10(high)) / span, 1) AS high_y
FROM plot_axes JOIN plot_marks USING (slot)
WHERE slot = :slot AND ((place - 1) % stride = 0 OR place = entries) ORDER BY place;
