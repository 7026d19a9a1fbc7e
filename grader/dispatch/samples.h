/* The sample class, which is kept as sources in submissions/examples/ASSIGNMENT/. */
#ifndef CUGRADE_SAMPLES_H
#define CUGRADE_SAMPLES_H

#include "course/course.h"

/* Packs each sample's folder, less its expected.ini, as a student would, into RESULTS/packed/.
 * Unchanged sources give the same bytes. Returns that folder, to be freed, or NULL. */
char *samples_pack(const struct course *course, const char *assignment, const char *results_path,
                   struct error *err);

#endif
