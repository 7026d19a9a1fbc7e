#include "base/text.h"

#include <ctype.h>
#include <iconv.h>
#include <stdint.h>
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
    size_t plain = 0;
    while (plain < count && isascii(((const char *)bytes)[plain]))
        plain++;
    /* Opening a converter takes longer than all else that is done to a table's cell. */
    if (plain == count)
        return count ? mempcpy(to, bytes, count) : to;
    char *from = (char *)bytes;
    size_t room = count;
    iconv_t converter = iconv_open("UTF-8//IGNORE", "UTF-8");
    iconv(converter, &from, &count, &to, &room);
    iconv_close(converter);
    return to;
}

size_t text_bom_length(const void *bytes, size_t count)
{
    static const char BOM[] = "\xEF\xBB\xBF";
    return count >= strlen(BOM) && !memcmp(bytes, BOM, strlen(BOM)) ? strlen(BOM) : 0;
}

bool text_is_utf8(const void *bytes, size_t count)
{
    SCOPED_FREE char *text = xcalloc(count + 1, 1);
    copy_valid(text, bytes, count);
    return strlen(text) == count;
}

/* Reads the character that valid UTF-8 starts with, and returns its length. */
static size_t read_character(const char *text, uint32_t *code)
{
    const unsigned char *bytes = (const unsigned char *)text;
    size_t length = *bytes < 0x80 ? 1 : *bytes < 0xE0 ? 2 : *bytes < 0xF0 ? 3 : 4;
    *code = length == 1 ? *bytes : *bytes & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if (!bytes[i])
            return i;
        *code = *code << 6 | (bytes[i] & 0x3F);
    }
    return length;
}

static bool is_within(uint32_t code, uint32_t first, uint32_t last)
{
    return code >= first && code <= last;
}

/* These command a terminal, break a line, or turn the direction of what follows. */
static bool is_control(uint32_t code)
{
    return (code < ' ' && code != '\n' && code != '\t') || is_within(code, 0x7F, 0x9F) ||
           code == 0x61C || is_within(code, 0x200E, 0x200F) || is_within(code, 0x2028, 0x202E) ||
           is_within(code, 0x2066, 0x206F);
}

/* These have no width either, but belong to the spelling of Persian, of emoji and of rare hanzi. */
static bool shapes_neighbours(uint32_t code)
{
    return is_within(code, 0x200C, 0x200D) || is_within(code, 0xFE00, 0xFE0F);
}

static bool is_invisible(uint32_t code)
{
    return code == 0xAD || code == 0x200B || is_within(code, 0x2060, 0x2064) || code == 0xFEFF ||
           shapes_neighbours(code);
}

static bool is_space(uint32_t code)
{
    return code == ' ' || code == '\t' || code == '\n' || code == 0xA0 ||
           is_within(code, 0x2000, 0x200A) || code == 0x202F || code == 0x205F || code == 0x3000;
}

/* The ASCII character that it stands for, or 0. */
static char ascii_twin(uint32_t code)
{
    if (is_within(code, 0xFF01, 0xFF5E))
        return (char)(code - 0xFF01 + '!');
    if (is_within(code, 0x2010, 0x2015) || code == 0x2212)
        return '-';
    return is_space(code) ? ' ' : '\0';
}

char *text_from_bytes(const void *bytes, size_t count)
{
    char *text = xcalloc(count + 1, 1), *kept = text;
    const char *end = copy_valid(text, bytes, count);
    uint32_t code;
    for (const char *c = text; c < end;) {
        size_t length = read_character(c, &code);
        for (; length--; c++)
            if (!is_control(code))
                *kept++ = *c;
    }
    *kept = '\0';
    return text;
}

char *text_trim(const char *text)
{
    const char *start = NULL, *end = NULL;
    uint32_t code;
    for (size_t length; *text; text += length) {
        length = read_character(text, &code);
        if (!is_space(code) && !is_invisible(code)) {
            start = start ? start : text;
            end = text + length;
        }
    }
    return start ? xasprintf("%.*s", (int)(end - start), start) : xstrdup("");
}

static char *simplify(const char *text, bool only_spaces)
{
    char *simple = xcalloc(strlen(text) + 1, 1), *kept = simple;
    uint32_t code;
    for (size_t length; *text; text += length) {
        length = read_character(text, &code);
        if (length > 1 && (only_spaces ? is_space(code) : ascii_twin(code)))
            *kept++ = ascii_twin(code);
        else if (length == 1 || (only_spaces && shapes_neighbours(code)) ||
                 !(is_control(code) || is_invisible(code)))
            kept = mempcpy(kept, text, length);
    }
    return simple;
}

char *text_with_plain_spaces(const char *text)
{
    return simplify(text, true);
}

char *text_fold(const char *text)
{
    return simplify(text, false);
}

const char *text_plural(size_t count)
{
    return count == 1 ? "" : "s";
}
