/* Derives points, ranks and totals from the stored runs and from what staff decided. It needs
 * neither a GPU nor a compiler. docs/scoring.md gives the rules. */
#ifndef CUGRADE_SCORE_H
#define CUGRADE_SCORE_H

#include "course/assignment.h"
#include "store/results.h"

/* Names the first mistake in [scoring], [deadline], [extensions] or [deductions], with its line. */
int score_check_policy(const struct assignment *assignment, struct error *err);

/* Rewrites the title, the problems, the cases, the policy and every derived table in one
 * transaction, after which reports need the database alone. The view wanted_submissions follows
 * the policy as it is stored here, so call this before choosing what to judge, as well as after. */
int score_update(struct results *results, const struct assignment *assignment, struct error *err);

/* Prints what a TA should know about the scores as they stand, such as an extension that names
 * nobody in the class. Usually that is nothing. */
int score_print_warnings(struct results *results, struct error *err);

#endif
