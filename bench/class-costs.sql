-- Where the time of a class's grading went, for bench/class.sh and bench/real-class.sh.
SELECT phase || iif(first_round, ', further rounds', '') AS phase,
       iif(phase IN ('timed', 'retry'), 'alone on the GPU', 'beside others') AS runs,
       printf('%.2f', sum(ms) / 1000 / (SELECT count(*) FROM grades)) AS "s a submission"
FROM costs JOIN runs ON id = run_id WHERE submission_id AND phase <> 'wait'
GROUP BY 1 HAVING sum(ms) >= 100 ORDER BY 2, sum(ms) DESC;

SELECT (SELECT max(gpu) FROM runs) AS gpu,
       (SELECT printf('%.0f', total(ms) / 1000) FROM samples) AS "s in samples",
       sum(verdict NOT IN ('passed', 'not_built')) AS failures,
       sum(verdict = 'timed_out') AS "time-outs"
FROM verdicts;
