/* A solution as a list of statements, less all that is easily changed: comments, layout, braces,
 * qualifiers, the values of numbers and strings, and every directive but #define. The head of an
 * `if` or a loop is a statement of its own. */
#ifndef CUGRADE_SIMILARITY_CODE_H
#define CUGRADE_SIMILARITY_CODE_H

#include <stdint.h>

#include "base/list.h"

/* A token from here on is the hash of a name. Those below stand for themselves. */
enum { CODE_FIRST_NAME = 256 };

struct statement {
    uint32_t start, length; /* in the tokens */
    uint32_t file;          /* in the paths */
    int line, last_line;
};

/* Start with {0}. */
struct code {
    struct list paths;
    struct statement *statements;
    size_t count;
    uint16_t *tokens;
    size_t token_count;
};

/* Whether the file's name is that of C, C++ or CUDA. */
bool code_is_source(const char *path);

void code_add_file(struct code *code, const char *path, const char *text, size_t length);
void code_free(struct code *code);

#endif
