/* Allocation that cannot fail, and clean-up by scope. */
#ifndef CUGRADE_MEMORY_H
#define CUGRADE_MEMORY_H

#include <stddef.h>
#include <stdlib.h>

#include "base/error.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Calls release(&variable) when the variable leaves scope. Always initialise it. */
#define SCOPED(release) __attribute__((cleanup(release)))
#define SCOPED_FREE SCOPED(memory_release)
#define SCOPED_CLOSE SCOPED(descriptor_release)

/* Appends a zeroed element to a growing array, and evaluates to its address. */
#define ARRAY_ADD(items, count)                                                                    \
    ((items) = array_grow(items, count, sizeof(__typeof__(*(items)))), &(items)[(count)++])

void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *xrealloc(void *block, size_t bytes) __attribute__((returns_nonnull));
char *xstrdup(const char *text) __attribute__((returns_nonnull));
char *xasprintf(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));

/* Zeroed pages for a case's data, which munmap frees, or NULL. */
void *memory_map(size_t bytes, struct error *err);

/* The same, but a forked process shares them. */
void *memory_share(size_t bytes, struct error *err);

/* Maps a file of memory, as from memfd_create, where huge pages can back it. NULL sets errno. */
void *memory_map_file(int fd, size_t bytes);

/* Zeroes such a block, and moves it to huge pages if the kernel can: they are quicker to pin. */
void memory_wipe(void *block, size_t bytes);

void *array_grow(void *items, size_t count, size_t size) __attribute__((returns_nonnull));
void memory_release(void *address_of_pointer);

/* Closes *fd unless it is negative, and sets it to -1. */
void descriptor_release(int *fd);

#endif
