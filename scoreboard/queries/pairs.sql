-- The pages about pairs of similar sources.

-- Copies all that the pages say of each side. `ring` is numbered afresh, the closest first.
-- name: pairs_snapshot
DROP TABLE IF EXISTS temp.seen_sides;
DROP TABLE IF EXISTS temp.seen_pairs;
CREATE TEMP TABLE seen_sides AS
SELECT page, side, p.entrant, p.attempt, known_id, share, tokens, ring, is_identical, p.revision,
       coalesce(a.run_id, 0) AS run_id, st.team <> '' AS is_team, a.submitted_at,
       substr(coalesce(k.name, nullif(st.team, ''), nullif(st.name, ''), st.id), 1, 150) AS who,
       (SELECT count(*) > 1 FROM score_attempts WHERE student_id = p.entrant) AS has_others,
       coalesce((SELECT CASE WHEN action = 'dismiss' THEN 'dismissed'
                             WHEN staff_only THEN 'open' ELSE 'confirmed' END
                 FROM score_findings f LEFT JOIN decisions d ON d.id = ruling_id
                 WHERE (f.student_id, f.attempt) = (p.entrant, p.attempt)
                   AND rule IN ('similar', iif(is_identical, 'identical', ''))
                 ORDER BY rule), '') AS ruling
FROM pair_sides p LEFT JOIN students st ON st.id = p.entrant
LEFT JOIN score_attempts a ON (a.student_id, a.number) = (p.entrant, p.attempt)
LEFT JOIN known_solutions k ON k.id = known_id;
CREATE INDEX temp.seen_sides_by_page ON seen_sides (page, side);

CREATE TEMP TABLE seen_pairs AS
WITH pairs AS (
    SELECT page, ring, tokens, is_identical, max(share) AS share, max(ruling = 'open') AS is_open,
           max(max(share)) OVER (PARTITION BY ring) AS ring_share,
           group_concat(json_array(side, entrant, attempt, share, revision, is_team, who, has_others,
                                   ruling, submitted_at)) AS facts
    FROM seen_sides GROUP BY page)
SELECT CAST(row_number() OVER (ORDER BY ring_share DESC, ring, share DESC, tokens DESC, page)
            AS INTEGER) AS place,
       dense_rank() OVER (ORDER BY ring_share DESC, ring) AS ring,
       page, tokens, is_identical, is_open, facts
FROM pairs;
CREATE INDEX temp.seen_pairs_by_place ON seen_pairs (place);
CREATE INDEX temp.seen_pairs_by_page ON seen_pairs (page);

CREATE TEMP TABLE IF NOT EXISTS pair_blocks (
    position INTEGER PRIMARY KEY, passage INTEGER, side INTEGER, path TEXT, first_line INTEGER,
    last_line INTEGER, is_match INTEGER, text BLOB);
CREATE INDEX IF NOT EXISTS temp.pair_blocks_by_passage ON pair_blocks (passage, side);
SELECT count(*) FROM seen_pairs;

-- name: pairs_all
SELECT page, facts || title || zone AS facts FROM seen_pairs, seen_class;

-- name: pairs_list_page
SELECT title, '../' AS up, NULL AS graded_on, :number AS number, :rows AS rows, :lists AS lists,
       count(page) AS pairs, coalesce(sum(is_open), 0) AS open, coalesce(max(ring), 0) AS rings,
       (SELECT count(DISTINCT entrant) FROM seen_sides WHERE entrant <> '') AS entrants,
       (SELECT count(*) FROM known_solutions WHERE NOT is_allowed) AS known,
       :lists > 1 AS is_split, program, course_path, results_path
FROM seen_class CROSS JOIN staff_paths LEFT JOIN seen_pairs;

-- name: pairs_lists
SELECT place AS list, iif(place = 1, 'index', 'index-' || place) AS file,
       place = :number AS is_current
FROM seen_pairs WHERE place <= :lists ORDER BY place;

-- name: pairs_rings
SELECT ring, min(place) AS first_place, max(place) AS last_place FROM seen_pairs
WHERE place BETWEEN (:number - 1) * :rows + 1 AND :number * :rows GROUP BY ring;

-- name: pairs_between
SELECT * FROM seen_pairs WHERE place BETWEEN :first_place AND :last_place ORDER BY place;

-- name: pair_sides
SELECT s.*, zone FROM seen_sides s, seen_class WHERE page = :page ORDER BY side;

-- name: pair_begin
DELETE FROM pair_blocks;
SELECT * FROM pair_lines JOIN seen_sides USING (page, side) WHERE page = :page
ORDER BY passage, side, position;

-- name: pair_source
SELECT content FROM sources WHERE run_id = :run_id AND path = :path
UNION ALL SELECT content FROM known_sources WHERE known_id = :known_id AND path = :path;

-- name: pair_add_block
INSERT INTO pair_blocks (passage, side, path, first_line, last_line, is_match, text)
VALUES (:passage, :side, :path, :first_line, :last_line, :is_match, :text);

-- name: pair_page
SELECT title, '../' AS up, NULL AS graded_on, page, is_identical, :is_cut AS is_cut,
       (SELECT count(DISTINCT passage) FROM pair_blocks) AS passages
FROM seen_pairs, seen_class WHERE page = :page;

-- name: pair_passages
SELECT DISTINCT passage FROM pair_blocks ORDER BY passage;

-- name: pair_excerpts
SELECT side, path, who, min(first_line) AS first_line, max(last_line) AS last_line,
       min(first_line) - 1 AS before
FROM pair_blocks JOIN seen_sides USING (side) WHERE passage = :passage AND page = :page
GROUP BY side ORDER BY side;

-- name: pair_blocks
SELECT is_match, text FROM pair_blocks WHERE passage = :passage AND side = :side ORDER BY position;
