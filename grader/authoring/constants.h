/* Tries a problem's checker with outputs that take no work to make. No runner is involved. */
#ifndef CUGRADE_CONSTANTS_H
#define CUGRADE_CONSTANTS_H

#include "judge/judging.h"

/* Adds a line to `complaints` if such an output passes the case. */
int constants_try(const struct judging *judging, const struct testcase *test,
                  struct list *complaints, struct error *err);

#endif
