/* From what the TA was given to the tables students and submissions. */
#ifndef CUGRADE_INTAKE_H
#define CUGRADE_INTAKE_H

#include "course/assignment.h"
#include "sandbox/sandbox.h"
#include "store/results.h"

/* Records every student and attempt in `submissions`, a folder or a platform's zip, and keeps a
 * copy of each upload. Doing it again changes nothing. `roster` replaces the one that the database
 * remembers; it and `jail` may be NULL. Prints what staff should know: files that belong to nobody,
 * and students who are missing, unknown or doubled. On failure the database is as it was. */
int intake_scan(struct results *results, const struct course *course,
                const struct assignment *assignment, const struct jail *jail,
                const char *submissions, const char *roster, struct error *err);

/* Replaces the roster, and does nothing else. */
int intake_set_roster(struct results *results, const struct assignment *assignment,
                      const char *roster, struct error *err);

/* Says when an attempt was handed in: the student's latest if `attempt` is 0. No scan undoes it. */
int intake_set_time(struct results *results, const char *student_id, int attempt, int64_t moment,
                    struct error *err);

/* Prints what intake_scan does, from the database. */
void intake_report(struct store *store);

/* Whether the drop folder is absent or holds only what comes with cugrade: examples/, README.md,
 * dot files, and folders named after an assignment. */
bool intake_is_empty(const struct course *course, const char *submissions);

/* Where the copy of an upload lies. Free it. */
char *intake_upload_path(const struct results *results, const char *sha256);

/* Adds the file or folder at `path` as a patched copy of the submission `original`, whose student,
 * time and attempt number it shares from then on. Sets *added to its id. */
int intake_add_patch(struct results *results, const struct assignment *assignment, int64_t original,
                     const char *path, int64_t *added, struct error *err);

#endif
