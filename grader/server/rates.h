/* How often each client has asked in the current minute. */
#ifndef CUGRADE_SERVER_RATES_H
#define CUGRADE_SERVER_RATES_H

#include <stdint.h>

#include "base/map.h"

/* Start with {0}. */
struct rates {
    struct arena arena;
    struct map counts;
    int64_t minute;
};

/* Counts a request at that moment, and returns how many the client has made, this one included. */
int64_t rates_count(struct rates *rates, const char *client, int64_t moment);

void rates_free(struct rates *rates);

#endif
