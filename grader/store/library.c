#include "store/library.h"

#include <sqlite3.h>
#include <stdbool.h>
#include <stddef.h>

/* For RETURNING, MATERIALIZED and the mathematical functions. */
#define OLDEST_NUMBER 3035000
#define NEEDS "cugrade needs SQLite 3.35 or newer, with its JSON and mathematical functions"
#define REMEDY "docs/clusters.md has a package that brings its own"

_Static_assert(SQLITE_VERSION_NUMBER >= OLDEST_NUMBER,
               NEEDS ", and this is " SQLITE_VERSION "; " REMEDY);

int sqlite_check_library(struct error *err)
{
    static bool checked;
    if (checked)
        return 0;
    if (sqlite3_libversion_number() < OLDEST_NUMBER)
        return error_set(err, NEEDS ", and this is %s; " REMEDY, sqlite3_libversion());
    sqlite3 *db;
    checked = !sqlite3_open(":memory:", &db) &&
              !sqlite3_exec(db, "SELECT json_array(), log10(1)", NULL, NULL, NULL);
    int status =
        checked ? 0 : error_set(err, NEEDS ", and this one says: %s; " REMEDY, sqlite3_errmsg(db));
    sqlite3_close(db);
    return status;
}

const char *sqlite_loaded_version(void)
{
    return sqlite3_libversion();
}
