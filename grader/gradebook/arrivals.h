/* Uploads and rosters come into the gradebook. */
#ifndef CUGRADE_ARRIVALS_H
#define CUGRADE_ARRIVALS_H

#include "gradebook/gradebook.h"
#include "intake/roster.h"

struct arrival {
    const char *submissions; /* a folder or a platform's zip; may be NULL */
    const char *roster;      /* replaces the one that the database remembers; may be NULL */
    const struct jail *jail; /* may be NULL */
    struct actor actor;
    struct roster_options roster_options;
};

/* Records what is new and updates the grades, whole or not at all. Doing it again changes nothing.
 * Once the grades are released, it refuses to lower one whose own uploads are as they were, unless
 * the actor gives a reason, and prints what else has changed them since they were last worked out.
 * differences_describe can then tell what the arrival changed. */
int arrivals_take(const struct gradebook *gradebook, const struct arrival *arrival,
                  struct error *err);

/* Prints what staff should know: files that belong to nobody, teams, and students who are missing,
 * unknown or doubled. */
void arrivals_report(struct store *store);

/* Fails if the latest scan met with something that it could not read. */
int arrivals_check_read(struct store *store, struct error *err);

/* sightings.c, for the above: records the uploads that a scan found. */
int sightings_record(const struct gradebook *gradebook, const struct actor *actor,
                     const struct scan_result *scan, int64_t arrival, struct error *err);

/* Adds a row to the table submissions, and returns its id. */
int64_t sightings_add(struct store *store, const struct upload *upload, int64_t arrival,
                      int64_t patch_of);

#endif
