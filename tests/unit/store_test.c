/* The store's transactions and failures, and which files it will open. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include <sqlite3.h>

#include "base/files.h"
#include "base/scratch.h"
#include "store/store.h"

static struct error err;
static struct scratch scratch;
static char *path;

static int make_folder(void **state)
{
    (void)state;
    if (scratch_make(&scratch, &err))
        return -1;
    path = path_join(scratch.path, "grades.db");
    return 0;
}

static int remove_folder(void **state)
{
    (void)state;
    free(path);
    scratch_remove(&scratch);
    return 0;
}

static void run_from_outside(const char *sql)
{
    sqlite3 *db;
    assert_int_equal(sqlite3_open(path, &db), SQLITE_OK);
    assert_int_equal(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
}

static void set(struct store *store, const char *value)
{
    store_exec(store, "set_setting", BIND("key", "key"), BIND("value", value));
}

static void assert_holds(struct store *store, const char *value)
{
    SCOPED_QUERY struct query *row = store_query(store, "get_setting", BIND("key", "key"));
    assert_true(query_next(row));
    assert_string_equal(query_text(row, "value"), value);
}

static void assert_refused_untouched(const char *cause)
{
    SCOPED_BUFFER struct buffer before = {0}, after = {0};
    assert_int_equal(file_read(path, SIZE_MAX, &before, &err), 0);
    assert_null(store_open(path, &err));
    assert_non_null(strstr(err.text, cause));
    assert_int_equal(file_read(path, SIZE_MAX, &after, &err), 0);
    assert_int_equal(before.length, after.length);
    assert_memory_equal(before.data, after.data, before.length);
}

static void only_what_was_committed_is_there_next_time(void **state)
{
    (void)state;
    static const char text[] = "'); DROP TABLE settings; --";
    SCOPED_STORE struct store *store = store_open(path, &err);
    set(store, text);
    store_begin(store);
    set(store, "abandoned");
    store_close(&store);
    store = store_open(path, &err);
    assert_holds(store, text);
}

static void transactions_nest(void **state)
{
    (void)state;
    SCOPED_STORE struct store *store = store_open(path, &err);
    set(store, "first");
    store_begin(store);
    store_begin(store);
    set(store, "kept");
    assert_int_equal(store_commit(store, &err), 0);
    store_begin(store);
    set(store, "undone");
    store_rollback(store);
    assert_holds(store, "kept");
    store_rollback(store);
    assert_holds(store, "first");
}

static void the_first_failure_sticks_and_undoes_its_transaction(void **state)
{
    (void)state;
    SCOPED_STORE struct store *store = store_open(path, &err);
    set(store, "first");
    store_begin(store);
    set(store, "second");
    store_exec(store, "set_setting", binding_text("key", NULL), BIND("value", "has no key"));
    store_exec(store, "no_such_query");
    assert_int_equal(store_commit(store, &err), -1);
    assert_non_null(strstr(err.text, "NOT NULL"));
    assert_holds(store, "first");
}

static void a_newer_format_is_refused(void **state)
{
    (void)state;
    struct store *store = store_open(path, &err);
    store_close(&store);
    run_from_outside("PRAGMA user_version = 999");
    assert_refused_untouched("upgrade cugrade");
}

static void another_programs_database_is_refused(void **state)
{
    (void)state;
    run_from_outside("CREATE TABLE recipes (name)");
    assert_refused_untouched("not a database of cugrade's");
}

static void a_file_that_is_no_database_is_refused(void **state)
{
    (void)state;
    static const char text[] = "student_id,total\n";
    assert_int_equal(file_write(path, text, strlen(text), &err), 0);
    assert_refused_untouched("not a database");
}

static void a_migration_that_fails_leaves_no_trace(void **state)
{
    (void)state;
    run_from_outside("PRAGMA application_id = 0x43754772; CREATE TABLE grades (in_the_way)");
    assert_refused_untouched("already exists");
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, make_folder, remove_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_FOLDER(only_what_was_committed_is_there_next_time),
        IN_FOLDER(transactions_nest),
        IN_FOLDER(the_first_failure_sticks_and_undoes_its_transaction),
        IN_FOLDER(a_newer_format_is_refused),
        IN_FOLDER(another_programs_database_is_refused),
        IN_FOLDER(a_file_that_is_no_database_is_refused),
        IN_FOLDER(a_migration_that_fails_leaves_no_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
