/* Paths as text. A `char *` that is returned is the caller's to free. */
#ifndef CUGRADE_PATHS_H
#define CUGRADE_PATHS_H

#include <stdbool.h>

char *path_join(const char *folder, const char *name);
const char *path_name(const char *path);
char *path_parent(const char *path);

/* Whether path is folder or lies below it, judged by the text alone. */
bool path_within(const char *path, const char *folder);

/* The first executable of that name on PATH, or NULL. */
char *path_search(const char *program);

/* FOLDER/NAME without any ".", ".." or leading slash. *leaves says whether the name is absolute or
 * climbs above where the folder's path begins. */
char *path_resolve(const char *folder, const char *name, bool *leaves);

#endif
