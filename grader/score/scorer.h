/* The steps of score_update, in their order. Each fills derived tables from those before it, one
 * student or one case at a time. Failures stick in the store. */
#ifndef CUGRADE_SCORER_H
#define CUGRADE_SCORER_H

#include "course/assignment.h"
#include "score/points.h"
#include "store/store.h"

struct scorer {
    struct store *store;
    const struct assignment *assignment;
    const struct policy *policy;
};

/* Gathers the findings about every entry, and applies staff's rulings to them. */
void scorer_find(const struct scorer *scorer);

/* Gives every entry its base points, and chooses the one that counts for each student. */
void scorer_weigh(const struct scorer *scorer);

/* Ranks each ranked case, and shares out the bonus. */
void scorer_rank(const struct scorer *scorer);

/* Adds up each student's total, line by line, and ranks the totals. */
void scorer_total(const struct scorer *scorer);

/* What the entry's deduction under that rule costs. */
struct cost scorer_cost(const struct scorer *scorer, const char *rule, int late_days);

#endif
