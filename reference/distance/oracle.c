#include "declared.h"

static float distance(const float *a, const float *b)
{
    float x = a[0] - b[0], y = a[1] - b[1], z = a[2] - b[2];
    return sqrtf(x * x + y * y + z * z);
}

ORACLE_FOR(i, n)
{
    h_distances[i] = distance(&h_a[3 * i], &h_b[3 * i]);
}

BASELINE_FOR(i, n)
{
    h_distances[i] = distance(&h_a[3 * i], &h_b[3 * i]);
}
