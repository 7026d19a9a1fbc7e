#include "kit/compare.h"

#include <math.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>

#include "kit/parallel.h"
#include "kit/problem.h"

struct scan {
    const float *expected, *got;
    float tolerance;
    atomic_size_t wrong;
};

/* Asks whether it is near, not whether it is far: every comparison with a NaN is false. */
static inline bool is_near(float expected, float got, float tolerance)
{
    return fabsf(expected - got) <= tolerance;
}

PARALLEL_SIMD static void count_wrong(void *context, size_t begin, size_t end)
{
    struct scan *scan = context;
    unsigned wrong = 0;
    for (size_t i = begin; i < end; i++)
        wrong += !is_near(scan->expected[i], scan->got[i], scan->tolerance);
    scan->wrong += wrong;
}

struct comparison compare_floats(const float *expected, const float *got, size_t count,
                                 float tolerance)
{
    struct scan scan = {.expected = expected, .got = got, .tolerance = tolerance};
    parallel_for(count, PARALLEL_STREAM_GRAIN, count_wrong, &scan);

    struct comparison result = {.wrong = scan.wrong};
    while (result.wrong && result.first + 1 < count &&
           is_near(expected[result.first], got[result.first], tolerance))
        result.first++;
    return result;
}

bool compare_check(const float *expected, const float *got, size_t count, float tolerance,
                   char *why)
{
    struct comparison found = compare_floats(expected, got, count, tolerance);
    if (found.wrong)
        snprintf(why, PROBLEM_WHY_BYTES, "element %zu: expected %.9g, got %.9g (%zu of %zu wrong)",
                 found.first, expected[found.first], got[found.first], found.wrong, count);
    return !found.wrong;
}
