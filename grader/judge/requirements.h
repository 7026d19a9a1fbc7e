/* Holds a submission against the section [requirements]. Nothing here runs anything. */
#ifndef CUGRADE_REQUIREMENTS_H
#define CUGRADE_REQUIREMENTS_H

#include "judge/binaries.h"

/* Adds deductions under the rules missing_file, report, kernel_name and author. The origin's
 * source must have been located, and the build's files gathered. */
int requirements_check(const struct assignment *assignment, const struct origin *origin,
                       const struct build *build, struct run_result *result, struct error *err);

#endif
