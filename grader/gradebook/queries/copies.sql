-- name: copies_read
SELECT own.entrant, own.attempt, own.share, own.is_identical, other.share AS other_share,
       coalesce(k.name, other.entrant) AS other, other.known_id,
       (own.work, other.work) IN (SELECT * FROM dismissed_matches) AS was_dismissed
FROM pair_sides own JOIN pair_sides other ON other.page = own.page AND other.side = 1 - own.side
LEFT JOIN known_solutions k ON k.id = other.known_id
WHERE own.entrant <> '' ORDER BY was_dismissed, own.tokens DESC, other;

-- name: copies_dismiss
INSERT OR IGNORE INTO dismissed_matches
SELECT own.work, other.work FROM students st
JOIN pair_sides own ON own.entrant = st.entrant
JOIN pair_sides other ON other.page = own.page AND other.side = 1 - own.side
WHERE st.id = :student_id AND own.attempt = :attempt;

-- name: copies_known
SELECT * FROM known_solutions ORDER BY name, id;

-- name: copies_sources
-- Of a run, or of a known solution. Only format 1 kept files that are too large to load.
SELECT path, content FROM sources WHERE run_id = :run_id AND length(content) <= 4194304
UNION ALL SELECT path, content FROM known_sources WHERE known_id = :known_id
ORDER BY path;

-- name: copies_start_over
DELETE FROM pair_sides;
DELETE FROM pair_lines;
INSERT OR REPLACE INTO settings (key, value) VALUES ('compared', :compared);

-- name: copies_add_side
INSERT INTO pair_sides
VALUES (:page, :side, :entrant, :attempt, :known_id, :share, :tokens, :ring, :is_identical,
        :revision, :work);

-- name: copies_add_lines
INSERT INTO pair_lines VALUES (:page, :side, :passage, :position, :path, :first_line, :last_line);

-- name: known_count
SELECT count(*) FROM known_solutions WHERE collection = :collection;

-- name: known_remove
DELETE FROM known_sources
WHERE known_id IN (SELECT id FROM known_solutions WHERE collection = :collection);
DELETE FROM known_solutions WHERE collection = :collection;

-- name: known_add
INSERT INTO known_solutions (collection, name, is_allowed, added_by, added_at)
VALUES (:collection, :name, :is_allowed, :added_by, strftime('%s'));
SELECT last_insert_rowid();

-- name: known_add_source
INSERT OR IGNORE INTO known_sources VALUES (:known_id, :path, :content);

-- name: known_earlier_runs
SELECT entrant, run_id FROM grades WHERE run_id IS NOT NULL GROUP BY entrant ORDER BY entrant;

-- name: known_list
SELECT collection, count(*) AS solutions, is_allowed, added_by,
       date(added_at, 'unixepoch') AS added_on
FROM known_solutions GROUP BY collection ORDER BY collection;
