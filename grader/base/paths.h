/* Paths as text. A `char *` that is returned is the caller's to free. */
#ifndef CUGRADE_PATHS_H
#define CUGRADE_PATHS_H

#include <stdbool.h>

char *path_join(const char *folder, const char *name);
const char *path_name(const char *path);
char *path_parent(const char *path);

/* Whether path is folder or lies below it, judged by the text alone. */
bool path_within(const char *path, const char *folder);

/* Whether its last part fits the pattern, such as "*.@(h|cuh)", in any letter case. */
bool path_is_named(const char *path, const char *pattern);

/* The first executable of that name on PATH, or NULL. Relative folders are passed over, since a
 * child starts in another folder than ours. */
char *path_search(const char *program);

/* The same with folders that are written as PATH is. A name with a slash is a path already. */
char *path_search_in(const char *program, const char *search);

/* FOLDER/NAME without any ".", ".." or leading slash. *leaves says whether the name is absolute or
 * climbs above where the folder's path begins. */
char *path_resolve(const char *folder, const char *name, bool *leaves);

#endif
