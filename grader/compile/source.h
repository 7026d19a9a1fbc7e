/* Finds the main file to compile in a student's tree. */
#ifndef CUGRADE_SOURCE_H
#define CUGRADE_SOURCE_H

#include "course/assignment.h"

/* Looks for the assignment's `source`, such as src/kernels.cu, in an unpacked archive or a working
 * folder. Sets either *found, a path that begins with `tree`, or *rejection, and the other to NULL.
 * Free both.
 *
 * The candidates are the files of that name or, if there is none, all with its extension, or
 * failing that its namesakes in C or C++, as poly.c is of poly.cu. The one in the standard place
 * wins, below any folders that wrap them all. Otherwise they must be alike.
 * If the assignment has several sources and none is of that name, the first stands for them all.
 */
int source_locate(const char *tree, const struct assignment *assignment, char **found,
                  char **rejection, struct error *err);

/* The path of FOLDER/RELATIVE as Windows and macOS would find it, in any letter case; or NULL. A
 * name that is not UTF-8 is read in `encoding`. Free it. */
char *source_find_alike(const char *folder, const char *relative, const char *encoding);

/* Whether the path is, or lies in, something that editors, systems and builds leave behind. */
bool source_is_clutter(const char *relative_path);

/* Adds the files, folders and links below `tree` that are no clutter: relative to it, sorted, and
 * each folder before what it holds. No link is followed. */
int source_list(const char *tree, struct list *paths, struct error *err);

/* The same for files alone. A link to a file counts as one, since working folders have them. */
int source_list_files(const char *tree, struct list *files, struct error *err);

#endif
