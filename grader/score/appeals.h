/* A regrade only proposes runs. They count once a TA has seen the differences and accepted them.
 * A release holds the ranks that were given, so that no such change lowers anybody else. */
#ifndef CUGRADE_APPEALS_H
#define CUGRADE_APPEALS_H

#include "course/assignment.h"
#include "store/results.h"

/* Prints what would change, for everybody, if all proposed runs were accepted, and how to accept or
 * discard them. The proposals stay as they are. */
int appeals_print_differences(struct results *results, const struct assignment *assignment,
                              struct error *err);

/* The same for the proposals of these students alone, or of all if the list is empty. */
int appeals_preview(struct results *results, const struct assignment *assignment,
                    const struct list *student_ids, struct error *err);

/* The rest are decisions: they are logged, and take effect with the next score_update. */

/* Accepts or discards those proposals. It is a mistake if there are none. */
int appeals_settle(struct store *store, const struct list *student_ids, bool accept,
                   const char *reason, struct error *err);

int appeals_release(struct store *store, const char *reason, struct error *err);

/* Lets go of the held ranks. Those that take their place are held in turn. */
int appeals_rerank(struct store *store, const char *reason, struct error *err);

#endif
