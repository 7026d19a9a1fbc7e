/* The server's queue, and the practice runs that it feeds to an executor.
 *
 * A practice run judges an upload on the public cases, just as grading will. On a GPU it then times
 * the timed ones on secret data, for the practice board. No grade depends on it: it has tables of
 * its own, and works in RESULTS/practice/ with another secret, inbox and lock than a grading's. So
 * it can go on beside one, and nothing hidden can get into what students see of it.
 *
 * An entrant has at most one upload waiting and one running. A newer upload takes the turn of the
 * waiting one, which stays an attempt. So entrants take turns, however often they upload. Timing
 * comes after everybody's verdicts. */
#ifndef CUGRADE_PRACTICE_H
#define CUGRADE_PRACTICE_H

#include "dispatch/grading.h"

/* Call it in the transaction that adds the receipt. */
void practice_enqueue(struct store *store, int64_t receipt_id);

/* Works until nothing in the queue is ready, and first takes up what a killed process left. With
 * nothing to do it still prepares this machine, so that the first upload does not wait for that. */
int practice_run(const struct grading *grading, struct error *err);

#endif
