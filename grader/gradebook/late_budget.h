/* Inside the gradebook: a term's budget of late days, which the assignments in the course's
 * term.ini draw on in their order. */
#ifndef CUGRADE_LATE_BUDGET_H
#define CUGRADE_LATE_BUDGET_H

#include "gradebook/gradebook.h"

/* Gives each student what the results of the earlier assignments have left them. */
int late_budget_apply(const struct gradebook *gradebook, struct people *people, struct error *err);

#endif
