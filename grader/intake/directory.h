/* Looks students up in a roster, by whatever a file's name may say of them. A key that fits several
 * students finds none. */
#ifndef CUGRADE_DIRECTORY_H
#define CUGRADE_DIRECTORY_H

#include "base/map.h"
#include "intake/roster.h"

struct directory {
    struct map ids, aliases, names, numbers;
};

struct directory directory_in(struct arena *arena);

/* The entry must outlive the directory. Returns false, and adds nothing, if its id is taken. */
bool directory_add(struct directory *directory, const struct roster_entry *entry);

/* By id or login, whatever its letter case and leading zeros. */
const struct roster_entry *directory_by_id(const struct directory *directory, const char *id);

/* By name, with its words in either order, also as Canvas runs them together. */
const struct roster_entry *directory_by_name(const struct directory *directory, const char *name);

const struct roster_entry *directory_by_number(const struct directory *directory,
                                               const char *platform, const char *platform_id);

/* The student whose id is the longest that `text` starts with, up to the end of a word. */
const struct roster_entry *directory_at(const struct directory *directory, const char *text,
                                        size_t *length);

/* The student whom the name of a file in the form ID-NAME speaks of first, or NULL. *rest is then
 * what follows an id at its start, and otherwise "". */
const struct roster_entry *directory_in_name(const struct directory *directory, const char *name,
                                             const char **rest);

/* Keys under which two spellings of an id, or of a name, are equal. Free them. */
char *directory_id_key(const char *id);
char *directory_name_key(const char *name);

#endif
