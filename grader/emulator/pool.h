/* Memory that is freed all at once. A host without memory left ends in needs_gpu, so nothing here
 * returns NULL. */
#ifndef CUGRADE_EMULATOR_POOL_H
#define CUGRADE_EMULATOR_POOL_H

#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum { POOL_ALIGNMENT = 64 };

struct pool {
    struct pool_chunk *chunks;
    char *next;
    size_t left;
};

/* Zeroed, and aligned to POOL_ALIGNMENT. */
void *pool_take(struct pool *pool, size_t bytes);
void pool_free(struct pool *pool);

/* A growing array. LIST_ADD yields the new, zeroed item, and may move the others. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        size_t count, capacity;                                                                    \
    }
#define LIST_ADD(pool, list)                                                                       \
    ((list).items = pool_grow(pool, (list).items, (list).count, &(list).capacity,                  \
                              sizeof(__typeof__(*(list).items))),                                  \
     &(list).items[(list).count++])
void *pool_grow(struct pool *pool, void *items, size_t count, size_t *capacity, size_t item_bytes);

static inline uint64_t round_up(uint64_t value, uint64_t step)
{
    return (value + step - 1) / step * step;
}

#endif
