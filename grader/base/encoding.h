/* The one way from a file's bytes to text: UTF-8, or else the encoding that the assignment states.
 * Nothing is guessed. An `encoding` is the value of [assignment] encoding, and "" without it. */
#ifndef CUGRADE_ENCODING_H
#define CUGRADE_ENCODING_H

#include <stdbool.h>

#include "base/buffer.h"

/* Refuses a name that iconv does not know, and an encoding in which source code would change. */
int encoding_check(const char *encoding, struct error *err);

/* Appends the bytes as UTF-8. Returns false, and appends nothing, if they are text in neither. */
bool encoding_decode(const void *bytes, size_t count, const char *encoding, struct buffer *text);

/* Why encoding_decode refused them, with the remedy: "is not UTF-8 text; ...". Free it. */
char *encoding_complaint(const void *bytes, size_t count, const char *encoding);

#endif
