/* The term report: each student's assignments, added up with weights. */
#ifndef CUGRADE_TERM_H
#define CUGRADE_TERM_H

#include "base/error.h"

/* Reads the plan, such as term.ini, and the results that it names, and writes term.csv and
 * index.html into the folder `output`. Prints what a TA should know before using them. */
int term_write(const char *plan_path, const char *output, struct error *err);

#endif
