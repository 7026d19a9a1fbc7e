/* Staff's word on findings. Both functions log a decision, which is about the work of the student's
 * whole team. */
#ifndef CUGRADE_RULINGS_H
#define CUGRADE_RULINGS_H

#include "gradebook/decision.h"

/* Raises a finding whose detail is the actor's reason. It holds against whichever of the student's
 * attempts counts. */
int rulings_raise(struct store *store, const struct actor *actor, const char *student_id,
                  const char *problem, const char *rule, const char *severity, struct error *err);

/* Confirms or dismisses the finding called RULE or PROBLEM/RULE, in the attempt of that number or
 * with 0 in the one that counts. To confirm a finding that was up for review makes it a violation.
 * The ruling is about the bytes that were handed in, under any name, and their patched copies: it
 * neither blames nor clears other work. */
int rulings_decide(struct store *store, const struct actor *actor, const char *student_id,
                   enum decision_action action, const char *name, int attempt, struct error *err);

#endif
