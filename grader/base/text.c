#include "base/text.h"

#include <iconv.h>
#include <string.h>

#include "base/memory.h"

bool text_equal(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

bool text_starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends(const char *text, const char *suffix)
{
    size_t length = strlen(text), wanted = strlen(suffix);
    return length >= wanted && text_equal(text + length - wanted, suffix);
}

/* Copies the valid UTF-8 to `to`, and returns the end of the copy. */
static char *copy_valid(char *to, const void *bytes, size_t count)
{
    if (!count)
        return to;
    char *from = (char *)bytes;
    size_t room = count;
    iconv_t converter = iconv_open("UTF-8//IGNORE", "UTF-8");
    iconv(converter, &from, &count, &to, &room);
    iconv_close(converter);
    return to;
}

bool text_is_utf8(const void *bytes, size_t count)
{
    SCOPED_FREE char *text = xcalloc(count + 1, 1);
    copy_valid(text, bytes, count);
    return strlen(text) == count;
}

char *text_from_bytes(const void *bytes, size_t count)
{
    char *text = xcalloc(count + 1, 1);
    const char *end = copy_valid(text, bytes, count);
    char *kept = text;
    for (const char *c = text; c < end; c++)
        if ((unsigned char)*c >= ' ' || *c == '\n' || *c == '\t')
            *kept++ = *c;
    *kept = '\0';
    return text;
}

const char *text_plural(size_t count)
{
    return count == 1 ? "" : "s";
}
