/* Deadlines of a student's own, as decisions. The newest that stands holds, unless the policy gives
 * the student a later one. `who` is an id or a team's name. */
#ifndef CUGRADE_EXTENSIONS_H
#define CUGRADE_EXTENSIONS_H

#include "gradebook/gradebook.h"

/* `until` is written as in [extensions]: a time, or a length such as "3 days". */
int extensions_grant(const struct gradebook *gradebook, const struct actor *actor, const char *who,
                     const char *until, struct error *err);

/* Takes back each student's latest that stands. */
int extensions_undo(struct store *store, const struct actor *actor, const char *who,
                    struct error *err);

#endif
