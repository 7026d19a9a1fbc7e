/* A section of cases whose keys have lists, such as `n = 1, 31, 2^20`, stands for a case for each
 * way to choose from them. */
#ifndef CUGRADE_CROSSING_H
#define CUGRADE_CROSSING_H

#include "course/assignment.h"

enum { CROSSING_MAX_CASES = 1000 };

/* Adds a section with single values for each of those cases. Its name gets the chosen values, or
 * their positions in the lists where `hidden` numbers must not show. A declared problem's section
 * that names no type has them all. */
int crossing_expand(const struct section *section, const struct exercise *exercise, bool hidden,
                    struct config *cases, struct error *err);

#endif
