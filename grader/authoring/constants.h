/* Tries a problem's checker with outputs that take no work to make. No runner is involved. */
#ifndef CUGRADE_CONSTANTS_H
#define CUGRADE_CONSTANTS_H

#include "judge/fixture.h"

/* Adds a line to `complaints` if such an output passes the input that `room` holds. */
void constants_try(const struct fixture *fixture, const struct buffers *room,
                   struct list *complaints);

#endif
