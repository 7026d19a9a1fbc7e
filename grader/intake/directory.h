/* Looks students up in a roster, by whatever a file's name may say of them. A key that fits several
 * students finds none. */
#ifndef CUGRADE_DIRECTORY_H
#define CUGRADE_DIRECTORY_H

#include "base/map.h"
#include "intake/roster.h"

struct directory {
    struct map ids, aliases, names, numbers, repositories;
    uint64_t fingerprint; /* changes when a student, or what they are known by, is added */
    uint64_t id_lengths;  /* bit N is set if an id starts with N digits */
};

struct directory directory_in(struct arena *arena);

/* The entry must outlive the directory. Returns false, and adds nothing, if its id is taken. */
bool directory_add(struct directory *directory, const struct roster_entry *entry);

/* False if the name starts with a number that has more or fewer digits than any student's. */
bool directory_could_list(const struct directory *directory, const char *name);

/* By id or login, whatever its letter case and leading zeros. */
const struct roster_entry *directory_by_id(const struct directory *directory, const char *id);

/* By name, with its words in either order, also as Canvas runs them together. */
const struct roster_entry *directory_by_name(const struct directory *directory, const char *name);

const struct roster_entry *directory_by_number(const struct directory *directory,
                                               const char *platform, const char *platform_id);

/* By what follows the assignment's name in that of a repository of GitHub Classroom: a user name,
 * or else a team's, which finds one member. It may end with a slash. */
const struct roster_entry *directory_by_repository(const struct directory *directory,
                                                   const char *user);

/* Whether Canvas's user is known, by number or by name. */
bool directory_knows_user(const struct directory *directory, const char *number, const char *name);

/* hw_3_16337003_Cy.zip reads as Canvas's too. The student whose id stands in the place of the
 * attachment number, unless the user is known; or NULL. In one name that may be chance. */
const struct roster_entry *directory_by_attachment(const struct directory *directory,
                                                   const char *number, const char *name,
                                                   int64_t attachment);

/* The student whose id is the longest that `text` starts with, up to the end of a word. */
const struct roster_entry *directory_at(const struct directory *directory, const char *text,
                                        size_t *length);

/* The student whom the name of a file in the form ID-NAME speaks of first, or NULL. *rest is then
 * what follows their id. */
const struct roster_entry *directory_in_name(const struct directory *directory, const char *name,
                                             const char **rest);

/* Keys under which two spellings of an id, or of a name, are equal. Free them. */
char *directory_id_key(const char *id);
char *directory_name_key(const char *name);

#endif
