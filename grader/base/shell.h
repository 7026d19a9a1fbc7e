/* Commands as a shell has them: printed for somebody to paste, or pasted into a setting. */
#ifndef CUGRADE_SHELL_H
#define CUGRADE_SHELL_H

#include "base/buffer.h"
#include "base/list.h"

/* Adds the text so that a shell reads it as one word. Whatever bytes it has, what is added is one
 * line of UTF-8. */
void shell_add_word(struct buffer *command, const char *word);

/* Adds the text's words, which quotation marks of either kind hold together. Nothing is expanded.
 * Returns false if a quotation is not closed. */
bool shell_split(struct list *words, const char *text);

#endif
