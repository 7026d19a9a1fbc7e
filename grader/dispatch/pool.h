/* The worker pool: carries out tasks on this machine, each in a process of its own. */
#ifndef CUGRADE_DISPATCH_POOL_H
#define CUGRADE_DISPATCH_POOL_H

#include "dispatch/task.h"
#include "dispatch/worker_env.h"
#include "judge/control.h"

/* Runs up to `workers` tasks at once, or as many as suit the machine if that is 0, on all of the
 * machine's GPUs, and prints the progress. A task that the machine fails is tried once more. A
 * GPU that fails its check is given no more work, and what it had goes to the others. Fails if the
 * listener does, on Ctrl-C, or after several troubles in a row. No worker outlives it.
 *
 * The control's test is NULL if there is no control. */
int pool_run(const struct worker_env *env, const struct control_plan *control,
             const struct tasks *tasks, int workers, struct task_listener listener,
             struct error *err);

#endif
