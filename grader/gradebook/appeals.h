/* A student's appeal against their released grade, and staff's answer. Both are decisions, whose
 * text is the actor's reason. They are personal: a teammate sees neither. */
#ifndef CUGRADE_APPEALS_H
#define CUGRADE_APPEALS_H

#include "gradebook/decision.h"
#include "store/results.h"

/* The student's own. Returns 1, with the obstacle in *err, if they may not appeal now. */
int appeals_open(struct store *store, const char *student_id, const char *text, struct error *err);

/* One that staff enter for the student, at any time after the release. */
int appeals_enter(struct store *store, const struct actor *actor, const char *student_id,
                  struct error *err);

/* Answers the student's oldest open appeal, or else replaces the answer to their latest. */
int appeals_answer(struct store *store, const struct actor *actor, const char *student_id,
                   struct error *err);

/* Prints the open appeals, or all of one student's. */
int appeals_print(struct results *results, const char *student_id, struct error *err);

#endif
