/* The changes that would save most, as cost.h reckons. Pure: it only reads the counts. */
#ifndef CUGRADE_ADVICE_H
#define CUGRADE_ADVICE_H

#include "profile/counts.h"

enum { ADVICE_MOST = 3 };

struct advice {
    struct change {
        double share; /* of the cost of all kernels; launches and copies may save more than 1 */
        char *text;   /* what to do, what was seen where, and how */
    } changes[ADVICE_MOST]; /* the best first */
    size_t count;
    double kernels_cost;
};

#define SCOPED_ADVICE SCOPED(advice_free)

/* `any_grid` says that the input was a small stand-in, so that small grids are no fault. */
void advice_give(struct advice *advice, const struct counts *counts, bool any_grid);
void advice_free(struct advice *advice);

#endif
