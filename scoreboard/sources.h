/* The class's sources for a similarity checker: JPlag, MOSS or Dolos.
 *
 *     submissions/ID.cpp   a student's or a team's files in one, since Dolos compares single files
 *     starter.cpp          the base code, for the checker to discount
 *     info.csv             Dolos's list of both
 *
 * Paragraphs that are still the starter's are blanked. What the starter shares with a changed
 * paragraph, such as a signature, has to stay for the file to parse, and is why the checker gets
 * the starter too. */
#ifndef CUGRADE_SOURCES_H
#define CUGRADE_SOURCES_H

#include "store/results.h"

/* `starter_folder` is the assignment's folder in kernels/. Sets *count to the number of files
 * in submissions/. */
int sources_export(struct results *results, const char *starter_folder, const char *output,
                   size_t *count, struct error *err);

#endif
