#include "declared.h"

static int compare(const void *left, const void *right)
{
    int a = *(const int *)left, b = *(const int *)right;
    return (a > b) - (a < b);
}

ORACLE
{
    memcpy(sorted, keys, n * sizeof *keys);
    qsort(sorted, n, sizeof *sorted, compare);
}

/* For cases that would take long to sort. Two lists with the same sum of hashes hold the same keys,
 * as good as certainly, since the student does not know the seed. */
CHECK
{
    uint64_t difference = 0;
    for (int64_t i = 0; i < n; i++) {
        if (i > 0 && sorted[i - 1] > sorted[i]) {
            snprintf(why, PROBLEM_WHY_BYTES, "sorted[%ld] is %d, but follows %d", i, sorted[i],
                     sorted[i - 1]);
            return false;
        }
        difference += random_bits(seed, keys[i]) - random_bits(seed, sorted[i]);
    }
    snprintf(why, PROBLEM_WHY_BYTES, "sorted is in order, but does not hold the input's keys");
    return difference == 0;
}
