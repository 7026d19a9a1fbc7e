/* What a change does to everybody's grades. */
#ifndef CUGRADE_DIFFERENCES_H
#define CUGRADE_DIFFERENCES_H

#include "store/store.h"

/* Remembers the grades as they stand. */
void differences_start(struct store *store);

/* Appends a report of what has changed since: totals, ranks, verdicts and findings. Returns
 * whether it lists anybody. */
bool differences_describe(struct store *store, struct buffer *report);

#endif
