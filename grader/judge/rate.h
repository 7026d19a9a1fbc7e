/* A timed case's time as GB/s or GFLOP/s. */
#ifndef CUGRADE_RATE_H
#define CUGRADE_RATE_H

#include "gpu/peak.h"
#include "kit/problem.h"

struct rate {
    const char *unit; /* NULL if the case has no rate */
    double at_1_ms;   /* that of a call which takes a millisecond */
    struct peak peak;
};

/* Of the two that a plan may state, the one that holds a perfect solution back on this card. */
struct rate rate_of(const struct plan *plan, const struct gpu *gpu);

#endif
