/* Carries out orders on this machine, each in a process of its own. */
#ifndef CUGRADE_CREW_H
#define CUGRADE_CREW_H

#include "grade/workshop.h"

/* Hears of each order as it ends, in the crew's own process. `trouble` is NULL if its result is in
 * the inbox, and otherwise the machine's fault that left it undone. Returning -1 stops the crew. */
typedef int crew_listener(void *context, const struct order *order, const char *trouble,
                          struct error *err);

/* Runs up to `jobs` orders at once, or as many as suit the machine if that is 0, on all of the
 * station's GPUs, and prints the progress. An order that meets with trouble is tried once more. A
 * GPU that is unwell is given no more work. Fails if the listener does, on Ctrl-C, or once going on
 * is hopeless. No worker outlives it. */
int crew_run(struct workshop *workshop, const struct orders *orders, int jobs,
             crew_listener *listener, void *context, struct error *err);

#endif
