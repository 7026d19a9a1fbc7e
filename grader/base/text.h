/* Small questions about strings. */
#ifndef CUGRADE_TEXT_H
#define CUGRADE_TEXT_H

#include <stdbool.h>
#include <stddef.h>

bool text_equal(const char *a, const char *b);
bool text_starts(const char *text, const char *prefix);
bool text_ends(const char *text, const char *suffix);

/* Whether the bytes are UTF-8 with no NUL among them. */
bool text_is_utf8(const void *bytes, size_t count);

/* Untrusted bytes as a new string that is safe to store and to print: whatever is not UTF-8 is
 * dropped, and so are control characters other than newline and tab. */
char *text_from_bytes(const void *bytes, size_t count);

/* "" for one, "s" for any other number. */
const char *text_plural(size_t count);

#endif
