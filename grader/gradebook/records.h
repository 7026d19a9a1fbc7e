/* Inside the gradebook: the stored facts, as they are read into memory. Failures stick to the
 * store. schema/2-facts.sql says what the fields hold. */
#ifndef CUGRADE_RECORDS_H
#define CUGRADE_RECORDS_H

#include "gradebook/decision.h"
#include "intake/intake.h"
#include "score/facts.h"

/* A student as they were known at some moment. */
struct mention {
    const char *id; /* "" for the whole class */
    const char *platform, *platform_id;
    bool on_roster;
    int64_t own_upload_id;
    int64_t last_decision; /* tells which name that upload had; 0 for its first */
};

struct rename_record {
    int64_t decision_id; /* that logs it */
    const char *former_sender;
};

struct roster_record {
    int64_t arrival;
    const char *digest, *zone;
    bool has_teams;
    bool is_undone; /* an earlier roster was loaded again after it, and neither is a platform's */
    struct roster_entry *entries;
    size_t count;
};

struct upload_record {
    int64_t id, patch_of, arrival, seen_ns;
    struct upload upload;              /* under its latest name */
    const char *format, *first_origin; /* of its first name */
    bool is_void;
    struct rename_record *renames;
    size_t rename_count;
    int64_t renamed_ns; /* its file's date when it was last renamed */
    struct run_list runs;

    /* From the decisions, the latest of which holds. */
    const struct decision_record *withdrawal, *move, *received;
    bool is_unpatched;
};

struct decision_record {
    int64_t id;
    struct mention student;
    struct decision decision;
    bool is_undone;
};

struct pseudonym_record {
    const char *pseudonym;
    struct mention student;
};

/* Each array is in the order of its ids. */
struct records {
    struct roster_record *rosters;
    size_t roster_count;
    struct upload_record *uploads;
    size_t upload_count;
    struct decision_record *decisions;
    size_t decision_count;
    struct pseudonym_record *pseudonyms;
    size_t pseudonym_count;
    /* Of the last file that a scan could not read, or tie to anybody; 0 if none is left. */
    int64_t unread_arrival, skipped_arrival;
};

void records_read_rosters(struct store *store, struct arena *arena, struct records *records);

/* All of them, and with the runs the rest of *assignment, whose policy is set. */
void records_read(struct store *store, struct arena *arena, struct records *records);
void records_read_runs(struct store *store, struct arena *arena, struct records *records,
                       struct assignment_facts *assignment);

/* NULL if there is none. */
struct upload_record *records_upload(const struct records *records, int64_t id);

/* For bsearch in any array whose elements start with their id. */
int records_compare_id(const void *id, const void *record);

/* A column's text, kept in the arena. */
const char *records_text(struct arena *arena, struct query *row, const char *column);

#endif
