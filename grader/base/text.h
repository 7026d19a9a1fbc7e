/* Small questions about strings. */
#ifndef CUGRADE_TEXT_H
#define CUGRADE_TEXT_H

#include <stdbool.h>
#include <stddef.h>

bool text_equal(const char *a, const char *b);
bool text_starts(const char *text, const char *prefix);
bool text_ends(const char *text, const char *suffix);

/* The length of the UTF-8 byte order mark that the bytes start with, or 0. */
size_t text_bom_length(const void *bytes, size_t count);

/* Whether the bytes are UTF-8 with no NUL among them. */
bool text_is_utf8(const void *bytes, size_t count);

/* Untrusted bytes as a new string that is safe to store and to print: whatever is not UTF-8 is
 * dropped, and so are control characters other than newline and tab. Those include U+009B, which
 * commands a terminal, and U+202E and its like, which turn the direction of writing. */
char *text_from_bytes(const void *bytes, size_t count);

/* These three take UTF-8 as people type and paste it, and return a new string. */

/* Without the spaces of any kind, and the characters of no width, at its two ends. */
char *text_trim(const char *text);

/* With a plain space for every other kind, and without the characters of no width that spell
 * nothing. */
char *text_with_plain_spaces(const char *text);

/* The same without any of no width, and with ASCII for its full-width forms and for dashes: for
 * ids, numbers and dates. */
char *text_fold(const char *text);

/* "" for one, "s" for any other number. */
const char *text_plural(size_t count);

#endif
