-- name: set_up_parcel
-- The copy that is sent waits for the disk, so this one need not.
PRAGMA foreign_keys = OFF;
PRAGMA synchronous = OFF;
