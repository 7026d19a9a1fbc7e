/* How results get from workers into the database.
 *
 * A worker writes its result as a small database of its own into RESULTS/inbox/, whole or not at
 * all. The one process that holds the results merges it and then deletes it. Merging a file twice
 * changes nothing, so either side may be killed at any moment. */
#ifndef CUGRADE_INBOX_H
#define CUGRADE_INBOX_H

#include "dispatch/workshop.h"

int inbox_post(const struct workshop *workshop, const struct task *task,
               const struct result *result, struct error *err);

/* Merges whatever has arrived. */
int inbox_collect(struct results *results, struct error *err);

#endif
