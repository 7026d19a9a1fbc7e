/* Inside intake: who is who. Failures stick to the store. */
#ifndef CUGRADE_STUDENTS_H
#define CUGRADE_STUDENTS_H

#include "intake/roster.h"
#include "store/store.h"

/* Makes this the roster. Whoever has handed something in stays, on it or not. */
void students_enrol(struct store *store, const struct roster *roster);

/* The id of the one student on the roster who goes by this id or login, whatever its letter case
 * and leading zeros; or NULL. Free it. */
char *students_on_roster(struct store *store, const char *id);

/* The id of the student whom a file name speaks of, who is added if new. Free it. */
char *students_meet(struct store *store, const char *platform, const char *sender,
                    const char *name);

/* Merges each student who is not on the roster into the one who is beyond doubt the same. */
void students_reconcile(struct store *store);

/* The id of the one student on the roster who has this name, in either order; or NULL. Free it. */
char *students_namesake(struct store *store, const char *name);

#endif
