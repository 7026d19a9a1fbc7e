/* Compares floating-point outputs with an oracle's. */
#ifndef CUGRADE_COMPARE_H
#define CUGRADE_COMPARE_H

#include <stdbool.h>
#include <stddef.h>

struct comparison {
    size_t wrong; /* how many elements are off */
    size_t first; /* the position of the first of them, if there is one */
};

/* An element is right if it lies within `tolerance` of the expected one, which a NaN never does. */
struct comparison compare_floats(const float *expected, const float *got, size_t count,
                                 float tolerance);

/* The same as a problem's `check`: if any is wrong, returns false and says in `why`, which holds
 * PROBLEM_WHY_BYTES, where the first is and how many there are. */
bool compare_check(const float *expected, const float *got, size_t count, float tolerance,
                   char *why);

#endif
