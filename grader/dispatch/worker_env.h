/* What all workers on a machine share: the machine, the secret and the results folder, but never
 * the database. Once it is prepared, it is only read. */
#ifndef CUGRADE_WORKER_ENV_H
#define CUGRADE_WORKER_ENV_H

#include "dispatch/secret.h"
#include "judge/judging.h"

struct worker_env {
    struct machine machine;
    const char *results_path;
    struct secret secret;
    char *oracles;
};

#define SCOPED_WORKER_ENV SCOPED(worker_env_close)

/* The sandbox for grading. It hides the cases, the staff solutions, the results and the further
 * `secret` paths, of which a NULL is the end. */
int worker_env_open_jail(struct jail *jail, const struct course *course, const char *results_path,
                         const char *const *secret, struct error *err);

/* Finds out what this machine is, which is quick. `jail` may be NULL. */
int worker_env_open(struct worker_env *env, const struct course *course,
                    const struct assignment *assignment, const char *results_path,
                    const char *backend, const struct jail *jail, struct error *err);

/* Builds the harness and reads the secret, unless that is done. Only work needs them. */
int worker_env_prepare(struct worker_env *env, struct error *err);

void worker_env_close(struct worker_env *env);

/* The judging of that student's work on that slot. It borrows from all three. */
struct judging worker_env_judging(const struct worker_env *env, const struct gpu_slot *slot,
                                  const char *student);

/* Where the object of the sources with that hash is kept. Free it. */
char *worker_env_kept_object(const struct worker_env *env, const char *hash);

#endif
