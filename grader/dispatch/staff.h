/* The staff solutions, in reference/PROBLEM/staff/. They are judged like a student's, before any
 * student's: that proves machine and cases, fills the oracles' cache, and times the control. */
#ifndef CUGRADE_STAFF_H
#define CUGRADE_STAFF_H

#include "dispatch/executor.h"
#include "dispatch/worker_env.h"
#include "judge/judge.h"

/* Sets *hash to what identifies the staff's sources, or to NULL if there are none. Free it. */
int staff_hash(const struct assignment *assignment, char **hash, struct error *err);

/* Fails if a staff solution fails a case. With 0 rounds nothing is timed. */
int staff_judge(const struct worker_env *env, const struct gpu_slot *slot, int rounds,
                struct run_result *result, struct error *err);

/* The staff solution, built to serve as the control. Start with {0}. */
struct control {
    struct binaries binaries;
    struct control_plan plan; /* its test is NULL while there is no control */
};

#define SCOPED_CONTROL SCOPED(control_free)

/* Does nothing if no case is chosen. */
int staff_build_control(struct control *control, const struct worker_env *env,
                        const struct control_case *chosen, struct error *err);
void control_free(struct control *control);

#endif
