-- Format 5: what tells a time with one slow round from a time with several.

-- 0 after one round, and for a time from an earlier format, which so keeps its rank.
ALTER TABLE timings ADD second_slowest_ms REAL NOT NULL DEFAULT 0;
