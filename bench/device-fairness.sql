CREATE TEMP VIEW rankings AS
SELECT case_name, c.ms, c.spread, s.median_ms / c.ms - 1 AS slower_by, c.tied,
       s.rank > c.worst_rank AS below, s.rank = 9 AS ninth
FROM (SELECT case_name, avg(median_ms) AS ms, max(median_ms) / min(median_ms) - 1 AS spread,
             min(rank) = max(rank) AND count(rank) = 8 AS tied, max(rank) AS worst_rank
      FROM case_results WHERE student_id <> '9' GROUP BY case_name) c
JOIN case_results s USING (case_name) WHERE s.student_id = '9';

SELECT case_name AS "case", printf('%.1f', 1000 * ms) AS "us a call",
       printf('%.1f%%', 100 * spread) AS "spread of the eight",
       printf('%.1f%%', 100 * slower_by) AS "ninth slower by", tied, below, ninth
FROM rankings ORDER BY case_name LIKE 'steps%', ms;

SELECT sum(tied) || ' of ' || count(*) AS "copies tie (19 of 20)",
       sum(below) || ' of ' || count(*) AS "slower is below (19 of 20)",
       sum(ninth) || ' of ' || count(*) AS "and is ninth"
FROM rankings;
