/* A regrade only proposes runs. They count once a TA has seen the differences and accepted them. */
#ifndef CUGRADE_APPEALS_H
#define CUGRADE_APPEALS_H

#include "course/assignment.h"
#include "store/results.h"

/* Prints what would change, for everybody, if all proposed runs were accepted, and how to accept or
 * discard them. The proposals stay as they are. */
int appeals_print_differences(struct results *results, const struct assignment *assignment,
                              struct error *err);

#endif
