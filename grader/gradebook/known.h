/* Code from outside the class: earlier terms and public solutions to compare the class with, and
 * code that students were allowed to use. It is copied into the database. */
#ifndef CUGRADE_KNOWN_H
#define CUGRADE_KNOWN_H

#include "gradebook/gradebook.h"

struct known_request {
    const char *added_by;
    bool is_allowed;
    bool no_sandbox; /* for archives */
};

/* `path` is an earlier term's results, a folder with a solution in each entry, or one source file
 * or archive. It replaces what was added under that path before. Says what it did in *report. */
int known_add(const struct gradebook *gradebook, const struct known_request *request,
              const char *path, struct buffer *report, struct error *err);

int known_remove(struct store *store, const char *path, struct buffer *report, struct error *err);

int known_print(struct store *store, struct error *err);

#endif
