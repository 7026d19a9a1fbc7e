/* Reads public.ini and hidden.ini, where each section [PROBLEM/NAME] is a case. */
#ifndef CUGRADE_CASES_H
#define CUGRADE_CASES_H

#include "course/assignment.h"

/* Adds the file's cases to the assignment's exercises. */
int cases_add(struct assignment *assignment, const struct config *file, bool hidden,
              struct error *err);

#endif
