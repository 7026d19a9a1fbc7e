/* Reads that are not in their cells yet.
 *
 * Most reads are of a tile or an input that nobody writes before the next barrier or launch. They
 * need no check, and their stamps would never be looked at. So they are only listed, and stamped
 * if a write does come near them. */
#ifndef CUGRADE_EMULATOR_BACKLOG_H
#define CUGRADE_EMULATOR_BACKLOG_H

#include "emulator/checks/checks.h"
#include "emulator/checks/shadow.h"

/* False if the read may meet a write, and has to be checked. */
bool backlog_take(struct shadow *shadow, const struct access_event *read, struct horizon horizon,
                  struct stamp stamp);
/* To be called before those bytes are written. */
void backlog_expect_write(struct shadow *shadow, struct range written, uint32_t settled);
void backlog_stamp(struct shadow *shadow);

#endif
