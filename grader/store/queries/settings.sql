-- name: set_setting
INSERT OR REPLACE INTO settings (key, value) VALUES (?1, ?2);

-- name: get_setting
SELECT value FROM settings WHERE key = ?1;
