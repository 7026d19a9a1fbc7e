-- name: gradebook_full_base
SELECT full_base FROM seen_class;
