/* The one growable run of bytes. Start with {0}. */
#ifndef CUGRADE_BUFFER_H
#define CUGRADE_BUFFER_H

#include "base/memory.h"

struct buffer {
    char *data; /* NULL until something is added, and from then on followed by a NUL */
    size_t length, capacity;
};

#define SCOPED_BUFFER SCOPED(buffer_free)

void buffer_add(struct buffer *buffer, const void *bytes, size_t count);
void buffer_add_text(struct buffer *buffer, const char *text);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2);

/* The contents as a string, also when there are none. */
const char *buffer_text(const struct buffer *buffer);

/* Hands the string to the caller, to free, and leaves the buffer empty. */
char *buffer_take(struct buffer *buffer);

void buffer_free(struct buffer *buffer);

#endif
