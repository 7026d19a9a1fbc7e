/* Staff's decisions about one student, or about each student of a team: `who` is an id or a team's
 * name. Each is logged. */
#ifndef CUGRADE_ADJUSTMENTS_H
#define CUGRADE_ADJUSTMENTS_H

#include "gradebook/decision.h"

int adjustments_add(struct store *store, const struct actor *actor, const char *who,
                    struct amount amount, struct error *err);

/* Takes back the latest adjustment that stands, which in a team must be the same for all. */
int adjustments_undo(struct store *store, const struct actor *actor, const char *who,
                     struct error *err);

int adjustments_excuse(struct store *store, const struct actor *actor, const char *who,
                       bool excused, struct error *err);

/* Ends the hold on a student who is pending with no upload, or with NULL on all such. It comes back
 * only for a file or a roster that arrives later. */
int adjustments_missing(struct store *store, const struct actor *actor, const char *who,
                        bool is_missing, struct error *err);

#endif
