/* Who marks whom. A share only says whose turn it is: any member of staff may mark anybody. */
#ifndef CUGRADE_SHARES_H
#define CUGRADE_SHARES_H

#include "gradebook/decision.h"

/* Evens out among the markers the work that is in none of their shares and still lacks marks. With
 * `afresh`, that is all work which lacks marks. A name that is given twice gets twice as much. */
int shares_deal(struct store *store, const struct actor *actor, const struct list *markers,
                bool afresh, struct error *err);

/* Puts one student, and so their team, into the marker's share. */
int shares_give(struct store *store, const struct actor *actor, const char *student_id,
                const char *marker, struct error *err);

/* Prints each marker's progress, or the students of one. */
int shares_print(struct store *store, const char *marker, struct error *err);

#endif
