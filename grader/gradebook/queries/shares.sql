-- name: count_criteria
SELECT count(*) FROM criteria;

-- name: shares_entrants
SELECT * FROM marking ORDER BY entrant;

-- name: shares_progress
SELECT iif(marker = '', '(in no share)', marker) AS who,
       printf('%d of %d marked', total(NOT unmarked), count(*)) AS state
FROM marking GROUP BY marker ORDER BY marker = '', marker;

-- name: shares_of_marker
SELECT entrant AS who, iif(unmarked, 'to mark', 'marked') AS state FROM marking
WHERE marker = :marker ORDER BY entrant;
