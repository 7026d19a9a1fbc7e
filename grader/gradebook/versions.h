/* Inside the gradebook: what scoring must know of the assignment and of each run, kept in the
 * database so that a run can be scored when its cases are gone. Failures stick to the store. */
#ifndef CUGRADE_VERSIONS_H
#define CUGRADE_VERSIONS_H

#include "course/assignment.h"
#include "store/store.h"

/* Records the assignment as it is now, and sums up the runs that have come since the last time. */
void versions_record(struct store *store, const struct assignment *assignment);

#endif
