/* Staff's word on findings. Both functions log a decision. */
#ifndef CUGRADE_RULINGS_H
#define CUGRADE_RULINGS_H

#include "score/decision.h"

/* Raises a finding from the decision's student, problem, subject, severity and reason. It holds
 * against whichever of the student's attempts counts. */
int rulings_raise(struct store *store, const struct decision *finding, struct error *err);

/* Confirms or dismisses the finding called RULE or PROBLEM/RULE, as the decision's action says.
 * To confirm a finding that was up for review makes it a violation. The ruling is about one attempt
 * and its patched copies: it neither blames nor clears what the student hands in later. */
int rulings_decide(struct store *store, const struct decision *ruling, const char *name,
                   int attempt, struct error *err);

#endif
