#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { BLOCK_BYTES = 1 << 16, ALIGNMENT = 8, SHORT_TEXT_BYTES = 256 };

struct arena_block {
    struct arena_block *earlier;
    size_t capacity;
    char bytes[];
};

void *arena_alloc(struct arena *arena, size_t bytes)
{
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!arena->block || arena->used + bytes > arena->block->capacity) {
        size_t capacity = bytes > BLOCK_BYTES ? bytes : BLOCK_BYTES;
        struct arena_block *block = xcalloc(1, sizeof *block + capacity);
        block->earlier = arena->block;
        block->capacity = capacity;
        *arena = (struct arena){block, 0};
    }
    arena->used += bytes;
    return arena->block->bytes + arena->used - bytes;
}

/* An array is full whenever its count is a power of two. */
void *arena_grow(struct arena *arena, void *items, size_t count, size_t size)
{
    if (count & (count - 1))
        return items;
    void *larger = arena_alloc(arena, (count ? 2 * count : 1) * size);
    return count ? memcpy(larger, items, count * size) : larger;
}

char *arena_text(struct arena *arena, const char *text)
{
    size_t bytes = strlen(text) + 1;
    return memcpy(arena_alloc(arena, bytes), text, bytes);
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    char start[SHORT_TEXT_BYTES];
    va_list args;
    va_start(args, format);
    size_t bytes = vsnprintf(start, sizeof start, format, args) + 1;
    va_end(args);
    if (bytes <= sizeof start)
        return arena_text(arena, start);
    char *text = arena_alloc(arena, bytes);
    va_start(args, format);
    vsnprintf(text, bytes, format, args);
    va_end(args);
    return text;
}

char *arena_take(struct arena *arena, char *text)
{
    SCOPED_FREE char *owned = text;
    return arena_text(arena, owned);
}

void arena_free(struct arena *arena)
{
    for (struct arena_block *block = arena->block, *earlier; block; block = earlier) {
        earlier = block->earlier;
        free(block);
    }
    *arena = (struct arena){0};
}
