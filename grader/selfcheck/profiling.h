/* `make profile`: Nsight Compute on a GPU, and the emulator's counters without one. */
#ifndef CUGRADE_PROFILING_H
#define CUGRADE_PROFILING_H

#include "selfcheck/selfcheck.h"

/* Prints a report for each problem. Returns 1 if there is one that it could not profile. */
int profiling_run(const struct checkup *checkup, struct error *err);

#endif
