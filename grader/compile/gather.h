/* Picks out of a submission the files that its source needs. */
#ifndef CUGRADE_GATHER_H
#define CUGRADE_GATHER_H

#include "course/assignment.h"

/* Copies the file `source` to the assignment's standard place in `folder`, such as src/kernels.cu,
 * and with it the headers beside it and whatever they include in turn from within `tree`, each at
 * its relative place. A Makefile or a tester/ of the student's is left behind. Adds to `files` what
 * was written, relative to folder. The copies go through recode_file, which may set *doubt. */
int gather_sources(const char *tree, const char *source, const char *folder,
                   const struct assignment *assignment, struct list *files, char **doubt,
                   struct error *err);

/* The folder within `tree` that has `source` at the standard place `as`, or NULL. Free it. */
char *gather_project(const char *tree, const char *source, const char *as);

#endif
