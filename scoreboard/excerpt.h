/* The lines of a source that a finding is about. An audit watches what a program does and so knows
 * no lines: these are the ones that its text names, or that a search for the rule's signs finds. */
#ifndef CUGRADE_EXCERPT_H
#define CUGRADE_EXCERPT_H

#include <stddef.h>

enum { EXCERPT_MOST_LINES = 8 };

struct excerpt {
    struct excerpt_line {
        int number;
        const char *text; /* inside the source, and so not ended by a zero */
        size_t length;
    } lines[EXCERPT_MOST_LINES];
    size_t count, left_out;
};

/* A line is taken if `detail` names it as FILE:LINE or FILE(LINE), or if it holds one of the
 * `signs` outside a comment. Spaces separate those. */
struct excerpt excerpt_find(const char *path, const char *source, const char *signs,
                            const char *detail);

#endif
