/* A hash table from strings to pointers, in an arena. Start with {arena}. */
#ifndef CUGRADE_MAP_H
#define CUGRADE_MAP_H

#include "base/arena.h"

struct map {
    struct arena *arena;
    struct map_slot *slots;
    size_t count, capacity;
};

/* NULL if the key is not there. */
void *map_get(const struct map *map, const char *key);

/* Copies the key, and replaces any value that it had. */
void map_set(struct map *map, const char *key, const void *value);

#endif
