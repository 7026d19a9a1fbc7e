/* A case's shape and plan, from its section. In a hidden case a whole number may be a range, such
 * as `n = 1000..2000`, from which the secret draws. */
#ifndef CUGRADE_SHAPE_H
#define CUGRADE_SHAPE_H

#include "course/assignment.h"

/* Fills the case's shape, shape_text, ranges and plan. `others` are the section's other keys.
 * Until shape_draw, a range holds some value that the problem accepts. */
int shape_read(struct testcase *test, const struct section *section, const struct field *others,
               struct error *err);

/* Draws from the case's ranges, if it has any, until the problem accepts the shape. */
int shape_draw(struct testcase *test, uint64_t seed, struct error *err);

/* "key=value key=value", with the values that were drawn. shape_text has the ranges instead. */
char *shape_describe(const struct testcase *test);

void shape_free(struct testcase *test);

#endif
