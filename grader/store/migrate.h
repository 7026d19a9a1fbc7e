/* The database's format, and the steps from each version to the next. */
#ifndef CUGRADE_MIGRATE_H
#define CUGRADE_MIGRATE_H

#include <sqlite3.h>

#include "base/error.h"

/* Brings an empty or older database up to date, all at once or not at all. Refuses one from a
 * newer cugrade or from another program. */
int migrate(sqlite3 *db, struct error *err);

#endif
