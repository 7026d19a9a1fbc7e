/* The database's format, and the steps from each version to the next. */
#ifndef CUGRADE_MIGRATE_H
#define CUGRADE_MIGRATE_H

#include <sqlite3.h>
#include <stdbool.h>

#include "base/error.h"

/* Brings an empty or older database up to date, all at once or not at all. Refuses one from a
 * newer cugrade or from another program, an older one that is damaged, and an empty one unless it
 * may be new. */
int migrate(sqlite3 *db, bool may_be_new, struct error *err);

/* Fails if any page is damaged. */
int migrate_check_whole(sqlite3 *db, struct error *err);

#endif
