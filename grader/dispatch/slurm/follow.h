/* Inside the Slurm executor: submits a batch's jobs, and waits for their notes. */
#ifndef CUGRADE_FOLLOW_H
#define CUGRADE_FOLLOW_H

#include "dispatch/slurm/batch.h"
#include "dispatch/slurm/request.h"

/* Whenever Slurm has none of the batch's jobs, submits those that have tasks left, until all tasks
 * are done or that has stopped helping. Then it removes the batch. Returns how many tasks are left
 * undone, with the cause of one in *err. With -1, as after Ctrl-C, the jobs and the batch stay. */
int follow_batch(const struct executor_settings *settings, const struct slurm_request *request,
                 const struct batch *batch, struct error *err);

#endif
