#include "store/migrate.h"

#include "base/embed.h"
#include "base/memory.h"

EMBED(schema_1_runs, "grader/store/schema/1-runs.sql");
EMBED(schema_1_class, "grader/store/schema/1-class.sql");
EMBED(schema_1_scores, "grader/store/schema/1-scores.sql");
EMBED(schema_1_views, "grader/store/schema/1-views.sql");
EMBED(schema_2_clear, "grader/store/schema/2-clear.sql");
EMBED(schema_2_facts, "grader/store/schema/2-facts.sql");
EMBED(schema_2_grades, "grader/store/schema/2-grades.sql");
EMBED(schema_2_views, "grader/store/schema/2-views.sql");
EMBED(schema_2_carry, "grader/store/schema/2-carry.sql");
EMBED(schema_3_rosters, "grader/store/schema/3-rosters.sql");
EMBED(schema_3_intake, "grader/store/schema/3-intake.sql");
EMBED(schema_3_copies, "grader/store/schema/3-copies.sql");
EMBED(schema_3_mail, "grader/store/schema/3-mail.sql");
EMBED(schema_3_pages, "grader/store/schema/3-pages.sql");
EMBED(schema_3_staff, "grader/store/schema/3-staff.sql");
EMBED(schema_4_marking, "grader/store/schema/4-marking.sql");
EMBED(schema_4_rates, "grader/store/schema/4-rates.sql");
EMBED(schema_4_server, "grader/store/schema/4-server.sql");
EMBED(schema_5_timings, "grader/store/schema/5-timings.sql");

enum { APPLICATION_ID = 0x43754772 /* "CuGr" */ };

/* A released step never changes: a new format is a new step at the end. */
static const struct {
    int version;
    const char *sql;
} steps[] = {
    {1, schema_1_runs},  {1, schema_1_class},   {1, schema_1_scores},  {1, schema_1_views},
    {2, schema_2_clear}, {2, schema_2_facts},   {2, schema_2_grades},  {2, schema_2_views},
    {2, schema_2_carry}, {3, schema_3_rosters}, {3, schema_3_intake},  {3, schema_3_copies},
    {3, schema_3_mail},  {3, schema_3_pages},   {3, schema_3_staff},   {4, schema_4_marking},
    {4, schema_4_rates}, {4, schema_4_server},  {5, schema_5_timings},
};

static int newest_version(void)
{
    return steps[COUNT(steps) - 1].version;
}

static int run(sqlite3 *db, const char *sql, struct error *err)
{
    return sqlite3_exec(db, sql, NULL, NULL, NULL) ? error_set(err, "%s", sqlite3_errmsg(db)) : 0;
}

static int read_pragma(sqlite3 *db, const char *pragma, int *value, struct error *err)
{
    sqlite3_stmt *statement = NULL;
    bool ok = !sqlite3_prepare_v2(db, pragma, -1, &statement, NULL) &&
              sqlite3_step(statement) == SQLITE_ROW;
    *value = ok ? sqlite3_column_int(statement, 0) : error_set(err, "%s", sqlite3_errmsg(db));
    sqlite3_finalize(statement);
    return ok ? 0 : -1;
}

int migrate_check_whole(sqlite3 *db, struct error *err)
{
    int is_whole;
    if (read_pragma(db, "SELECT quick_check = 'ok' FROM pragma_quick_check", &is_whole, err))
        return -1;
    return is_whole ? 0 : error_set(err, "it is damaged");
}

static int read_version(sqlite3 *db, int *version, struct error *err)
{
    int id, changes;
    if (read_pragma(db, "PRAGMA user_version", version, err) ||
        read_pragma(db, "PRAGMA application_id", &id, err) ||
        read_pragma(db, "PRAGMA schema_version", &changes, err))
        return -1;
    if (id != APPLICATION_ID && changes)
        return error_set(err, "it is not a database of cugrade's");
    if (*version > newest_version())
        return error_set(err, "it has format %d and this cugrade reads up to %d; upgrade cugrade",
                         *version, newest_version());
    return 0;
}

static int apply_steps(sqlite3 *db, struct error *err)
{
    /* Read again under the lock: another process may have done the work meanwhile. */
    int version;
    if (read_version(db, &version, err) || migrate_check_whole(db, err))
        return -1;
    for (size_t i = 0; i < COUNT(steps); i++)
        if (steps[i].version > version && run(db, steps[i].sql, err))
            return -1;
    SCOPED_FREE char *stamp = xasprintf("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                        APPLICATION_ID, newest_version());
    return run(db, stamp, err);
}

int migrate(sqlite3 *db, bool may_be_new, struct error *err)
{
    int version;
    if (read_version(db, &version, err))
        return -1;
    if (!version && !may_be_new)
        return error_set(err, "it is empty; restore it from a backup, or name another RESULTS");
    /* On failure the caller closes the connection, which rolls back. */
    if (version < newest_version() &&
        (run(db, "BEGIN IMMEDIATE", err) || apply_steps(db, err) || run(db, "COMMIT", err)))
        return -1;
    return run(db, "PRAGMA foreign_keys = ON", err);
}
