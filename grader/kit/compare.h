/* Compares floating-point outputs with an oracle's. */
#ifndef CUGRADE_COMPARE_H
#define CUGRADE_COMPARE_H

#include <stddef.h>

struct comparison {
    size_t wrong; /* how many elements are off */
    size_t first; /* the position of the first of them, if there is one */
};

/* An element is right if it lies within `tolerance` of the expected one, which a NaN never does. */
struct comparison compare_floats(const float *expected, const float *got, size_t count,
                                 float tolerance);

#endif
