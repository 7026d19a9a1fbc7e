/* What students get: the starter, the public cases, and the sources of a cugrade that builds with
 * no library. mk/handout.mk finds out which sources those are.
 *
 * Everything in it is copied because it is asked for by name, never because it lies in a folder
 * that also holds what is for staff. */
#ifndef CUGRADE_HANDOUT_H
#define CUGRADE_HANDOUT_H

#include "course/assignment.h"

/* Writes a gzipped tar that holds one folder, named after the assignment. */
int handout_pack(const struct course *course, const struct assignment *assignment,
                 const char *archive, struct error *err);

#endif
