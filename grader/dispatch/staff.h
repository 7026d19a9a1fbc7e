/* The staff solutions, in reference/PROBLEM/staff/. They are judged like a student's, before any
 * student's: that proves machine and cases, fills the oracles' cache, and times the control. */
#ifndef CUGRADE_STAFF_H
#define CUGRADE_STAFF_H

#include "dispatch/workshop.h"

/* Sets *hash to what identifies the staff's sources, or to NULL if there are none. Free it. */
int staff_hash(const struct assignment *assignment, char **hash, struct error *err);

/* Fails if a staff solution fails a case. */
int staff_judge(const struct workshop *workshop, const struct judge_options *options,
                struct result *result, struct error *err);

/* Builds the staff's runner for that case, and makes it the workshop's control. */
int staff_use_as_control(struct workshop *workshop, const struct testcase *test, double usual_ms,
                         double tolerance, struct error *err);

#endif
