CREATE TEMP VIEW rankings AS
SELECT problem, case_name, grading, min(rank) = max(rank) AND count(rank) = 8 AS tied,
       avg(median_ms) AS ms,
       (SELECT rank FROM times s WHERE s.student_id = '9' AND s.grading = c.grading
        AND s.problem = c.problem AND s.case_name = c.case_name) AS slower_rank,
       max(rank) AS worst_rank
FROM times c WHERE student_id <> '9' GROUP BY problem, case_name, grading;

-- (slowest - fastest) / fastest of the times that one submission was given in the gradings.
CREATE TEMP VIEW spreads AS
SELECT problem, 100 * (max(median_ms) / min(median_ms) - 1) AS percent
FROM times GROUP BY student_id, problem, case_name;

CREATE TEMP VIEW median_spreads AS
WITH both_ways AS (SELECT problem, percent FROM spreads UNION ALL SELECT 'all', percent FROM spreads)
SELECT problem, avg(percent) AS percent FROM (
    SELECT problem, percent, row_number() OVER (PARTITION BY problem ORDER BY percent) AS place,
           count(*) OVER (PARTITION BY problem) AS size
    FROM both_ways)
WHERE place IN ((size + 1) / 2, size / 2 + 1) GROUP BY problem;

SELECT iif(problem = 'kth', 'launch-bound, 25% slower', 'kernel-bound, 10% slower') AS solution,
       printf('%.2f to %.2f', min(ms), max(ms)) AS ms,
       sum(tied) || ' of ' || count(*) AS "copies tie (95%)",
       sum(slower_rank > worst_rank) || ' of ' || count(*) AS "slower is below (95%)",
       sum(slower_rank = 9) || ' of ' || count(*) AS "and is ninth",
       printf('%.1f%%', percent) AS "median spread"
FROM rankings JOIN median_spreads USING (problem) GROUP BY problem;

SELECT printf('%.1f%%', percent) AS "median spread of all times (2%)"
FROM median_spreads WHERE problem = 'all';
