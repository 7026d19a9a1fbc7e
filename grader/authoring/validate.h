/* Checks an assignment before it goes out, by grading as it will be graded. */
#ifndef CUGRADE_VALIDATE_H
#define CUGRADE_VALIDATE_H

#include "dispatch/grading.h"

/* Grades the starter and the samples into the grading's results, which must be new, and prints a
 * line for each check. Returns 0 if all hold, 1 if one does not, -1 if it could not tell. */
int validate_assignment(const struct grading *grading, bool no_handout, struct error *err);

#endif
