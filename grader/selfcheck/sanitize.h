/* compute-sanitizer's memcheck and racecheck, on the small cases. */
#ifndef CUGRADE_SANITIZE_H
#define CUGRADE_SANITIZE_H

#include "selfcheck/selfcheck.h"

/* Prints what they say, and returns 1 if they find anything. Where they cannot run it says so, and
 * returns 0. */
int sanitize_run(const struct checkup *checkup, struct error *err);

#endif
