#include "declared.h"

#include <limits.h>

enum { LUMP = 1 << 21, EXTREMES = 5 };

/* Moves a value towards one end of its lump, by a curve that never goes down, so order stays. */
static int crowd(int value, bool upwards, uint64_t seed)
{
    int64_t within = value & (LUMP - 1), start = value - within;
    if (upwards == (random_bits(seed, start) & 1))
        return (int)(start + within * within / LUMP);
    return (int)(start + LUMP - 1 - (LUMP - 1 - within) * (LUMP - 1 - within) / LUMP);
}

PREPARE_FOR(i, values == EVEN ? 0 : m + n)
{
    int64_t at = i < m ? i : i - m, length = i < m ? m : n;
    int *value = i < m ? &a[at] : &b[at];
    if (values == LUMPY)
        *value = crowd(*value, i < m, seed);
    else
        *value = at < EXTREMES ? INT_MIN : at >= length - EXTREMES ? INT_MAX : *value;
}

ORACLE
{
    int64_t i = 0, j = 0;
    while (i < m && j < n) {
        bool from_a = a[i] <= b[j];
        out[i + j] = MIN(a[i], b[j]);
        i += from_a;
        j += !from_a;
    }
    memcpy(out + i + j, a + i, (m - i) * sizeof *a);
    memcpy(out + m + j, b + j, (n - j) * sizeof *b);
}
