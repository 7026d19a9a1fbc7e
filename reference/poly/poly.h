/* Polynomials with 32-bit wrap-around, by the versions in a student's table.
 *
 * One call of the adapter is a batch of calls of each chosen version. Call i has an x of its own,
 * and takes its coefficients from its own window of a pool. So no two calls share any work, and
 * yet the coefficients stay in the cache, as they do for whoever measures such a loop by hand.
 *
 * Inputs: a struct poly_batch, the pool, the xs. Outputs: a struct poly_table, and the values. */
#ifndef CUGRADE_POLY_H
#define CUGRADE_POLY_H

#include <stddef.h>
#include <stdint.h>

enum { POLY_MAX_VERSIONS = 32, POLY_DESCRIPTION_BYTES = 80 };

/* Windows begin on cache lines. */
enum { POLY_WINDOWS = 127, POLY_WINDOW_STRIDE = 16 };

struct poly_batch {
    int32_t first_version, versions; /* those to call, if the table has that many */
    int32_t degree, calls;
};

struct poly_table {
    int32_t count; /* one more than the most, if there are too many */
    char descriptions[POLY_MAX_VERSIONS][POLY_DESCRIPTION_BYTES];
};

static inline size_t poly_next_window(size_t window)
{
    return window + POLY_WINDOW_STRIDE < POLY_WINDOWS * POLY_WINDOW_STRIDE
               ? window + POLY_WINDOW_STRIDE
               : 0;
}

#endif
