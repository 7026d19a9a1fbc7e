/* What a worker has: a station, a sandbox and the results folder, but never the database. */
#ifndef CUGRADE_WORKSHOP_H
#define CUGRADE_WORKSHOP_H

#include "dispatch/secret.h"
#include "dispatch/task.h"
#include "judge/judge.h"
#include "store/results.h"

/* A workshop points into itself, so it must stay where it was opened. */
struct workshop {
    struct station station;
    const char *results_path;
    const struct jail *jail;
    struct secret secret;
    char *oracles;
    char *flags; /* as a run records them */

    struct entry control_entry;
    struct control_plan control; /* its test is NULL while there is none */
};

#define SCOPED_WORKSHOP SCOPED(workshop_close)

/* The sandbox for grading. It hides the cases, the staff solutions, the results and the further
 * `secret` paths, of which a NULL is the end. */
int workshop_open_jail(struct jail *jail, const struct course *course, const char *results_path,
                       const char *const *secret, struct error *err);

/* Finds out what this machine is, which is quick. `jail` may be NULL. */
int workshop_open(struct workshop *workshop, const struct course *course,
                  const struct assignment *assignment, const char *results_path,
                  const char *backend, const struct jail *jail, struct error *err);

/* Builds the harness and reads the secret: needed only if there is work. */
int workshop_prepare(struct workshop *workshop, struct error *err);

/* Where the object of the sources with that hash is kept. Free it. */
char *workshop_kept_object(const struct workshop *workshop, const char *hash);

/* Unpacks, builds and judges into *result, which the caller has initialised. */
int workshop_judge(struct workshop *workshop, const struct task *task, struct result *result,
                   struct error *err);

void workshop_close(struct workshop *workshop);

#endif
