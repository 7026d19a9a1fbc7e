/* Memory for many small things that are freed together. Start with {0}. */
#ifndef CUGRADE_ARENA_H
#define CUGRADE_ARENA_H

#include "base/memory.h"

struct arena {
    struct arena_block *block;
    size_t used;
};

#define SCOPED_ARENA SCOPED(arena_free)

/* Like ARRAY_ADD. As there, the elements move when the array grows. */
#define ARENA_ADD(arena, items, count)                                                             \
    ((items) = arena_grow(arena, items, count, sizeof(__typeof__(*(items)))), &(items)[(count)++])

#define ARENA_NEW(arena, type, count) ((type *)arena_alloc(arena, (count) * sizeof(type)))

/* The memory is zeroed. */
void *arena_alloc(struct arena *arena, size_t bytes) __attribute__((returns_nonnull));
void *arena_grow(struct arena *arena, void *items, size_t count, size_t size)
    __attribute__((returns_nonnull));

char *arena_text(struct arena *arena, const char *text) __attribute__((returns_nonnull));
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2)
    __attribute__((returns_nonnull));

/* Moves a string from the heap into the arena. */
char *arena_take(struct arena *arena, char *text) __attribute__((returns_nonnull));

void arena_free(struct arena *arena);

#endif
