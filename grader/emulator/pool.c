#include "emulator/pool.h"

#include "emulator/report.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 32 << 10, FIRST_CAPACITY = 8 };

struct pool_chunk {
    struct pool_chunk *older;
};

void *pool_take(struct pool *pool, size_t bytes)
{
    bytes = round_up(bytes ? bytes : 1, POOL_ALIGNMENT);
    if (bytes > pool->left) {
        size_t room = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
        struct pool_chunk *chunk = aligned_alloc(POOL_ALIGNMENT, POOL_ALIGNMENT + room);
        if (!chunk)
            report_needs_gpu("the emulator has run out of host memory");
        chunk->older = pool->chunks;
        *pool = (struct pool){chunk, (char *)chunk + POOL_ALIGNMENT, room};
    }
    char *taken = pool->next;
    pool->next += bytes;
    pool->left -= bytes;
    return memset(taken, 0, bytes);
}

void pool_free(struct pool *pool)
{
    for (struct pool_chunk *chunk = pool->chunks, *older; chunk; chunk = older) {
        older = chunk->older;
        free(chunk);
    }
    *pool = (struct pool){0};
}

void *pool_grow(struct pool *pool, void *items, size_t count, size_t *capacity, size_t item_bytes)
{
    if (count < *capacity) {
        memset((char *)items + count * item_bytes, 0, item_bytes);
        return items;
    }
    *capacity = count ? 2 * count : FIRST_CAPACITY;
    void *larger = pool_take(pool, *capacity * item_bytes);
    return count ? memcpy(larger, items, count * item_bytes) : larger;
}
