/* Compares an output with the oracle's answer, and names the first wrong element. */
#ifndef CUGRADE_MISMATCH_H
#define CUGRADE_MISMATCH_H

#include "declared/layout.h"

struct mismatch_search {
    const struct laid_buffer *output;
    const void *expected, *got;
    size_t lanes; /* how many of the leading ones count */
    double tolerance, scale;
};

/* A real is right if it is the expected one, rounded to its type, or lies within tolerance *
 * max(|expected|, scale) of it. A whole number must be equal. `why` holds PROBLEM_WHY_BYTES. */
bool mismatch_found(const struct mismatch_search *search, char *why);

#endif
