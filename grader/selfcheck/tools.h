/* Runs a student's solution under NVIDIA's own tools, and prints what they say. */
#ifndef CUGRADE_TOOLS_H
#define CUGRADE_TOOLS_H

#include "selfcheck/selfcheck.h"

/* compute-sanitizer's memcheck and racecheck, on the small cases. Returns 1 if they find anything.
 * Where they cannot run it says so, and returns 0. */
int tools_sanitize(struct checkup *checkup, struct error *err);

/* Nsight Compute, on the timed cases. Returns 1 if it could not profile them all. */
int tools_profile(struct checkup *checkup, struct error *err);

#endif
