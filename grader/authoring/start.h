/* Starts a course, or an assignment within one. Neither changes a file that exists, and nothing
 * that they write is open to users outside the owner's group. */
#ifndef CUGRADE_START_H
#define CUGRADE_START_H

#include <stdbool.h>

#include "course/course.h"

/* Gives the course's root a Makefile, a drop folder and the link .cugrade to this cugrade. Unless
 * `assignment` is NULL it also gets its own copy of that one's settings, cases and starter. */
int start_course(const struct course *course, const char *assignment, struct error *err);

/* Lays down a working problem and an assignment, both of that name. */
int start_assignment(const struct course *course, const char *name, struct error *err);

/* Fails unless a new assignment can have that name, and a new problem too if `for_problem`. */
int start_check_name(const struct course *course, const char *name, bool for_problem,
                     struct error *err);

#endif
