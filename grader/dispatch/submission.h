/* Takes one task's submission from its kept upload to a result, in this process. */
#ifndef CUGRADE_SUBMISSION_H
#define CUGRADE_SUBMISSION_H

#include "dispatch/task.h"
#include "dispatch/worker_env.h"
#include "judge/judge.h"

/* What submission_judge returns, with *err filled, if the kept upload is missing or damaged, or
 * failed with a source that could not be read as text. That says nothing against the student or the
 * machine. */
enum { SUBMISSION_UNREADABLE = 1 };

/* Unpacks, builds and judges into *result, which the caller has initialised. `control` may be
 * NULL. */
int submission_judge(const struct worker_env *env, const struct gpu_slot *slot,
                     const struct task *task, const struct control_plan *control,
                     struct run_result *result, struct error *err);

#endif
