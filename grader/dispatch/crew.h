/* Carries out tasks on this machine, each in a process of its own. */
#ifndef CUGRADE_CREW_H
#define CUGRADE_CREW_H

#include "dispatch/workshop.h"

/* Hears of each task as it ends. If it is `done`, its result is in the inbox and `words` sum that
 * up; otherwise they name the machine's fault. Returning -1 stops the crew. */
typedef int crew_listener(void *context, const struct task *task, bool done, const char *words,
                          struct error *err);

/* Runs up to `jobs` tasks at once, or as many as suit the machine if that is 0, on all of the
 * station's GPUs, and prints the progress. A task that meets with trouble is tried once more. A
 * GPU that is unwell is given no more work, and what it had goes to the others. Fails if the
 * listener does, on Ctrl-C, or once going on is hopeless. No worker outlives it. */
int crew_run(struct workshop *workshop, const struct tasks *tasks, int jobs,
             crew_listener *listener, void *context, struct error *err);

#endif
