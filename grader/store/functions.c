#include "store/functions.h"

#include <stdlib.h>

#include "base/id.h"

static void call_id_key(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count;
    const char *id = (const char *)sqlite3_value_text(values[0]);
    if (id)
        sqlite3_result_text(context, id_key(id), -1, free);
}

int functions_add(sqlite3 *db)
{
    return sqlite3_create_function(db, "id_key", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL,
                                   call_id_key, NULL, NULL);
}
