#include "base/map.h"

#include "base/fingerprint.h"
#include "base/text.h"

struct map_slot {
    const char *key;
    const void *value;
};

static struct map_slot *slot_of(const struct map *map, const char *key)
{
    size_t at = fingerprint_text(FINGERPRINT_START, key) % map->capacity;
    while (map->slots[at].key && !text_equal(map->slots[at].key, key))
        at = (at + 1) % map->capacity;
    return &map->slots[at];
}

static void grow(struct map *map)
{
    struct map old = *map;
    map->capacity = 4 * old.capacity + 7;
    map->slots = ARENA_NEW(map->arena, struct map_slot, map->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key)
            *slot_of(map, old.slots[i].key) = old.slots[i];
}

void *map_get(const struct map *map, const char *key)
{
    return map->count ? (void *)slot_of(map, key)->value : NULL;
}

void map_set(struct map *map, const char *key, const void *value)
{
    if (2 * map->count >= map->capacity)
        grow(map);
    struct map_slot *slot = slot_of(map, key);
    if (!slot->key) {
        slot->key = arena_text(map->arena, key);
        map->count++;
    }
    slot->value = value;
}
