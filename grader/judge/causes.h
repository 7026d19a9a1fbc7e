/* Tells which of a submission's many failures are one and the same. */
#ifndef CUGRADE_CAUSES_H
#define CUGRADE_CAUSES_H

#include "judge/run_result.h"

/* The verdict, and those words of the detail that have no digit. Free it. */
char *cause_kind(const struct judgement *judgement);

/* Adds a key for each thing that is wrong with the case, the most telling first. Keys are equal
 * where reports name the same source line, or else differ only in their numbers. */
void cause_list(const struct case_result *outcome, struct list *keys);

#endif
