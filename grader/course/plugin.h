/* Loads a problem's generator and checker from its folder in reference/. */
#ifndef CUGRADE_PLUGIN_H
#define CUGRADE_PLUGIN_H

#include "course/assignment.h"

/* Sets exercise->problem and exercise->version from exercise->folder. The problem's C files are
 * compiled into the course's cache when they are new, so adding one needs no new cugrade. */
int plugin_load(struct exercise *exercise, const struct course *course, struct error *err);

#endif
