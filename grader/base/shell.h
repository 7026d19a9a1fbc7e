/* Commands that are printed for somebody to paste into a shell. */
#ifndef CUGRADE_SHELL_H
#define CUGRADE_SHELL_H

#include "base/buffer.h"

/* Adds the text so that a shell reads it as one word. Whatever bytes it has, what is added is one
 * line of UTF-8. */
void shell_add_word(struct buffer *command, const char *word);

#endif
