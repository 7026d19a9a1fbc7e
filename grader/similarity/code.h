/* A solution as a list of statements, less all that is easily changed: comments, layout, braces,
 * qualifiers, the values of numbers and strings, and every directive but #define. The head of an
 * `if` or a loop is a statement of its own. Routine calls, such as of cudaMemcpy, are left out. */
#ifndef CUGRADE_SIMILARITY_CODE_H
#define CUGRADE_SIMILARITY_CODE_H

#include <stdint.h>

#include "base/list.h"

/* Tokens below the first name stand for themselves. Then come the names that are built in, such as
 * `int`, and then the hashes of all others. */
enum { CODE_FIRST_NAME = 256, CODE_FIRST_OWN_NAME = CODE_FIRST_NAME + 16 };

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
    uint16_t *tokens; /* also of the statements that were left out */
    size_t token_count;
};

/* Whether the file's name is that of C, C++ or CUDA. */
bool code_is_source(const char *path);

void code_add_file(struct code *code, const char *path, const char *text, size_t length);
void code_free(struct code *code);

bool code_is_head(const struct code *code, const struct statement *statement);

/* Such as `return` or `threadIdx`. */
bool code_is_keyword(uint16_t token);

#endif
