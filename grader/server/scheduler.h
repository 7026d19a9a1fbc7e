/* What the server does besides answering. A process of its own watches the databases, and starts a
 * job, itself a process, for each of these:
 *
 *     scoring    when uploads have come, or a file in the assignment's cases/ has changed
 *     practice   when the queue has work
 *     grading    as `make grade` does, when no queue has work and an attempt lacks its run
 *
 * A grading takes the GPU for long, so it is killed as soon as an upload waits. Like every job it
 * may be killed at any moment, and loses only the runs that were under way. */
#ifndef CUGRADE_SERVER_SCHEDULER_H
#define CUGRADE_SERVER_SCHEDULER_H

#include "dispatch/grading.h"
#include "server/site.h"

struct scheduler {
    pid_t pid;
    int pipe_fd; /* becomes readable if it ends */
};

#define SCOPED_SCHEDULER SCOPED(scheduler_stop)

/* Call it while the site is not connected. Each job fills in the assignment and the results of
 * `how`, and opens a sandbox if it has one, which also hides `roster`. With NULL for `how` there is
 * only scoring. */
int scheduler_start(struct scheduler *scheduler, struct site *site, const struct grading *how,
                    const char *roster, struct error *err);
void scheduler_stop(struct scheduler *scheduler);

#endif
