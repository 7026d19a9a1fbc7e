#include "server/rates.h"

int64_t rates_count(struct rates *rates, const char *client, int64_t moment)
{
    if (rates->minute != moment / 60) {
        rates_free(rates);
        *rates = (struct rates){.counts.arena = &rates->arena, .minute = moment / 60};
    }
    int64_t *count = map_get(&rates->counts, client);
    if (!count)
        map_set(&rates->counts, client, count = ARENA_NEW(&rates->arena, int64_t, 1));
    return ++*count;
}

void rates_free(struct rates *rates)
{
    arena_free(&rates->arena);
}
