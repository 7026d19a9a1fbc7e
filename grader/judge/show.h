/* Prints a result in full, for someone who may see all of its cases. */
#ifndef CUGRADE_SHOW_H
#define CUGRADE_SHOW_H

#include "judge/run_result.h"

/* Failures, warnings, times and findings; with `verbose` also every case that simply passed. */
void show_result(const struct run_result *result, bool verbose);

/* Only the findings, for a result that has no case to show. */
void show_findings(const struct run_result *result);

#endif
