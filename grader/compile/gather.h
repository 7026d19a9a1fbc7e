/* Picks out of a submission the files that its build needs. */
#ifndef CUGRADE_GATHER_H
#define CUGRADE_GATHER_H

#include "course/assignment.h"

/* Where a build has the file `source`: at the assignment's standard place, such as src/kernels.cu,
 * or under its own name if that fits a pattern of [build] sources. Free it. */
char *gather_place(const char *tree, const char *source, const struct assignment *assignment);

/* Copies the file `source` to its place in `folder`. With it come, from within `tree` and each at
 * its relative place: the other sources that the assignment asks for, the headers beside it, and
 * whatever they all include. A Makefile is left behind, and so is what the assignment supplies in
 * tester/. The copies go through recode_file, which may set *doubt.
 *
 * Adds to `files` what was written, relative to folder and `source` first, and to `units` those
 * that are to be compiled. */
int gather_sources(const char *tree, const char *source, const char *folder,
                   const struct assignment *assignment, struct list *files, struct list *units,
                   char **doubt, struct error *err);

/* The name by which the file `from` would include `to`. Both are relative to one folder. Free it.
 */
char *gather_path_between(const char *from, const char *to);

/* The folder within `tree` that has `source` at the standard place `as`, or NULL. Free it. */
char *gather_project(const char *tree, const char *source, const char *as);

#endif
