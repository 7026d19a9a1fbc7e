/* A regrade only proposes runs, and after the release so does any grading of work that has one.
 * They count once a TA has seen the differences and accepted them. A release also holds the ranks
 * that were given, so that no such change lowers anybody else. */
#ifndef CUGRADE_APPEALS_H
#define CUGRADE_APPEALS_H

#include "gradebook/gradebook.h"

/* Prints what would change, for everybody, if the proposed runs of these students were accepted, or
 * of all if the list is empty. The proposals stay as they are. */
int appeals_preview(const struct gradebook *gradebook, const struct list *students,
                    struct error *err);

/* The rest are decisions: they are logged, and take effect with the next gradebook_update. */

/* Accepts or discards those proposals. It is a mistake if there are none. */
int appeals_settle(const struct gradebook *gradebook, const struct actor *actor,
                   const struct list *students, bool accept, struct error *err);

int appeals_release(const struct gradebook *gradebook, const struct actor *actor,
                    struct error *err);

/* Lets go of the held ranks. Those that take their place are held in turn. */
int appeals_rerank(const struct gradebook *gradebook, const struct actor *actor, struct error *err);

#endif
