/* A regrade only proposes runs, and after the release so does any grading of work that has one.
 * They count once a TA has seen the differences and accepted them. */
#ifndef CUGRADE_PROPOSALS_H
#define CUGRADE_PROPOSALS_H

#include "gradebook/gradebook.h"

/* Prints what would change, for everybody, if the proposed runs of these students were accepted, or
 * of all if the list is empty. The proposals stay as they are. */
int proposals_preview(const struct gradebook *gradebook, const struct list *students,
                      struct error *err);

/* Logs the decision to accept or discard those proposals. It is a mistake if there are none. */
int proposals_settle(const struct gradebook *gradebook, const struct actor *actor,
                     const struct list *students, bool accept, struct error *err);

#endif
