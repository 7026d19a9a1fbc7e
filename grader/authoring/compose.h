/* Makes an assignment from problems of the library: its settings, cases, text, one starter for
 * them all, and a sample submission from their wrong solutions. */
#ifndef CUGRADE_COMPOSE_H
#define CUGRADE_COMPOSE_H

#include "course/assignment.h"

/* Writes nothing unless all can be read, and prints the path of each file. */
int compose_assignment(const struct course *course, const char *name, const struct list *problems,
                       enum function_style style, struct error *err);

#endif
