/* One piece of work for a worker: judge a submission, or time it further. */
#ifndef CUGRADE_ORDER_H
#define CUGRADE_ORDER_H

#include <stdint.h>

#include "base/list.h"

struct order {
    char *token;           /* of the run that it makes or adds to */
    int64_t submission_id; /* 0 for the staff solution */
    char *student_id;      /* NULL for the staff solution */
    char *label;           /* who it is, for the progress line */
    char *file_name, *sha256;
    bool proposed; /* the run is to count only once a TA accepts it */

    int first_round, rounds;
    struct list cases; /* PROBLEM/NAME; empty for all */
};

struct orders {
    struct order *items;
    size_t count;
};

#define SCOPED_ORDERS SCOPED(orders_free)

/* Adds an order for the run with that token, or for a new run if it is NULL. */
struct order *orders_add(struct orders *orders, const char *token, const char *label,
                         const char *file_name, const char *sha256);
void orders_free(struct orders *orders);

#endif
