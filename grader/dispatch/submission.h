/* Takes one task's submission from its kept upload to a result, in this process. */
#ifndef CUGRADE_SUBMISSION_H
#define CUGRADE_SUBMISSION_H

#include "dispatch/task.h"
#include "dispatch/worker_env.h"
#include "judge/judge.h"

/* What submission_judge returns, with *err filled, if the kept upload is missing or damaged, failed
 * with a source that could not be read as text, or needs a library that is not installed. Only
 * staff can mend that, and other submissions are not affected. */
enum { SUBMISSION_UNREADABLE = 1 };

/* Unpacks, builds and judges into *result, which the caller has initialised. `control` and
 * `long_calls` may be NULL. */
int submission_judge(const struct worker_env *env, const struct gpu_slot *slot,
                     const struct task *task, const struct control_plan *control,
                     struct long_calls *long_calls, struct run_result *result, struct error *err);

#endif
