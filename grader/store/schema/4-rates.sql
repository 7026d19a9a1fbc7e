-- Format 4: times in the device style as GB/s or GFLOP/s.

CREATE TABLE rates (
    run_id INTEGER NOT NULL REFERENCES runs,
    problem TEXT NOT NULL,
    case_name TEXT NOT NULL,
    unit TEXT NOT NULL,
    at_1_ms REAL NOT NULL, -- divide it by a time in milliseconds
    peak REAL, -- the card's, in that unit, if it is known
    peak_name TEXT NOT NULL,
    PRIMARY KEY (run_id, problem, case_name)
) WITHOUT ROWID;
