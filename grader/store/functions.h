/* What our queries can call besides SQLite's own functions. The schema never does, so that other
 * programs can read all of the database. */
#ifndef CUGRADE_FUNCTIONS_H
#define CUGRADE_FUNCTIONS_H

#include <sqlite3.h>

/* Adds id_key(ID), as in base/id.h. Returns SQLite's status. */
int functions_add(sqlite3 *db);

#endif
