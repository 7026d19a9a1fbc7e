/* Tells which of a submission's many failures are one and the same. */
#ifndef CUGRADE_CAUSES_H
#define CUGRADE_CAUSES_H

#include "judge/run_result.h"

/* The verdict, and those words of the detail that have no digit. Free it. */
char *cause_kind(const struct judgement *judgement);

/* Whether the case has a warning that is none of the result's mistakes. */
bool cause_has_warning(const struct run_result *result, const struct case_result *outcome);

/* Adds a key for the case's failure, and one for such a warning. Keys are equal
 * where reports name the same source line, or else differ only in their numbers. */
void cause_list(const struct run_result *result, const struct case_result *outcome,
                struct list *keys);

#endif
