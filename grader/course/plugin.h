/* Loads a problem's generator and checker from its folder in reference/. */
#ifndef CUGRADE_PLUGIN_H
#define CUGRADE_PLUGIN_H

#include "course/assignment.h"

/* Sets the exercise's problem, version and adapter from exercise->folder. The problem's C files are
 * compiled into the course's cache when they are new, so adding one needs no new cugrade. */
int plugin_load(struct exercise *exercise, const struct course *course, enum function_style style,
                struct error *err);
void plugin_free(struct exercise *exercise);

#endif
