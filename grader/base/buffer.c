#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static char *extend(struct buffer *buffer, size_t count)
{
    size_t start = buffer->length;
    buffer->length += count;
    if (buffer->length >= buffer->capacity) {
        buffer->capacity = buffer->length + buffer->length / 2 + 64;
        buffer->data = xrealloc(buffer->data, buffer->capacity);
    }
    buffer->data[buffer->length] = '\0';
    return buffer->data + start;
}

void buffer_add(struct buffer *buffer, const void *bytes, size_t count)
{
    char *end = extend(buffer, count);
    if (count)
        memcpy(end, bytes, count);
}

void buffer_add_text(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, text, strlen(text));
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    int length = vsnprintf(NULL, 0, format, args);
    va_end(args);
    if (length < 0)
        return;
    va_start(args, format);
    vsnprintf(extend(buffer, length), (size_t)length + 1, format, args);
    va_end(args);
}

const char *buffer_text(const struct buffer *buffer)
{
    return buffer->data ? buffer->data : "";
}

char *buffer_take(struct buffer *buffer)
{
    char *text = buffer->data ? buffer->data : xstrdup("");
    *buffer = (struct buffer){0};
    return text;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}
