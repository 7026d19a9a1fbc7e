#include "declared.h"

enum { MASS = 3, SAMPLES = 128 };

/* No body is so light that leaving it out would pass. */
PREPARE_FOR(i, n)
{
    bodies[4 * i + MASS] = (1 + bodies[4 * i + MASS]) / 2;
}

static void add_pulls(const float *bodies, int64_t n, const float *own, double softening,
                      double sum[3])
{
    for (const float *other = bodies; other < bodies + 4 * n; other += 4) {
        double x = (double)other[0] - own[0], y = (double)other[1] - own[1];
        double z = (double)other[2] - own[2];
        double square = x * x + y * y + z * z + softening * softening;
        double pull = other[MASS] / (square * sqrt(square));
        sum[0] += pull * x;
        sum[1] += pull * y;
        sum[2] += pull * z;
    }
}

ORACLE_FOR(i, n)
{
    add_pulls(bodies, n, &bodies[4 * i], softening, &acceleration[3 * i]);
}

/* For cases with too many pairs: a random body from each stretch of them is worked out. The forces
 * on all must cancel, to within what their allowances add up to. */
CHECK
{
    double scale = (double)n + 1 / softening;
    int64_t stretch = howmany(n, SAMPLES);
    for (int64_t first = 0; first < n; first += stretch) {
        int64_t i = first + (int64_t)(random_bits(seed, first) % MIN(stretch, n - first));
        double expected[3] = {0};
        add_pulls(bodies, n, &bodies[4 * i], softening, expected);
        for (int axis = 0; axis < 3; axis++) {
            double got = acceleration[3 * i + axis];
            if (fabs(got - expected[axis]) <= tolerance * MAX(fabs(expected[axis]), scale))
                continue;
            snprintf(why, PROBLEM_WHY_BYTES, "acceleration[%ld][%d]: expected %.9g, got %.9g", i,
                     axis, expected[axis], got);
            return false;
        }
    }
    snprintf(why, PROBLEM_WHY_BYTES, "the forces do not cancel, so some acceleration is wrong");
    for (int axis = 0; axis < 3; axis++) {
        double total = 0, allowed = 0;
        for (int64_t i = 0; i < n; i++) {
            double mass = bodies[4 * i + MASS], got = acceleration[3 * i + axis];
            total += mass * got;
            allowed += mass * tolerance * (fabs(got) + scale);
        }
        if (!(fabs(total) <= allowed && isfinite(allowed)))
            return false;
    }
    return true;
}
