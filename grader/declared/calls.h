/* The functions of a declared `struct problem`, whose shapes are `struct declared_shape`s. */
#ifndef CUGRADE_CALLS_H
#define CUGRADE_CALLS_H

#include "kit/problem.h"

const char *calls_plan(const void *shape, struct plan *plan);
void calls_generate(const void *shape, uint64_t seed, struct instance *made);
void calls_solve(const void *shape, struct instance *made);
bool calls_check(const void *shape, const struct instance *truth, const void *const outputs[],
                 char *why);
void calls_baseline(const void *shape, void *const inputs[], void *const outputs[], size_t begin,
                    size_t end);

/* Whether each item of an ORACLE_FOR keeps to its own part of the answer, as far as this solved
 * instance shows. It runs the oracle once more, on one core. */
bool calls_items_are_independent(const void *shape, const struct instance *solved);

#endif
