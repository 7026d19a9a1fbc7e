#include "store/store.h"

#include <math.h>
#include <sqlite3.h>
#include <string.h>

#include "base/embed.h"
#include "store/functions.h"
#include "store/library.h"
#include "store/migrate.h"

/* Make joins every file of queries into this one. */
EMBED(store_queries, "queries.sql");

enum { BUSY_WAIT_MS = 60000, HINTS = 2039 };

/* A query's statements, prepared one by one as they are first reached. */
struct prepared {
    char *name, *sql;
    const char *rest;
    sqlite3_stmt **statements;
    size_t count;
};

/* Where the name at some address was last found. Reports look up millions of names. The text at
 * the address may have changed since, so a hint is only the first place to look. */
struct hint {
    const void *name, *owner;
    size_t index;
};

struct store {
    sqlite3 *db;
    char *path;
    struct prepared *prepared;
    size_t prepared_count;

    struct hint hints[HINTS];
    int depth;
    bool failed;
    struct error failure;
};

struct query {
    struct store *store;
    const char *name;
    sqlite3_stmt *statement; /* NULL once it has failed or run out */
};

static void fail(struct store *store, const char *doing, const char *cause)
{
    if (!store->failed)
        store->failed = error_set(&store->failure, "cannot use the database '%s' (%s): %s",
                                  store->path, doing, cause ? cause : sqlite3_errmsg(store->db));
}

static struct store *open_file(const char *path, bool may_be_new, struct error *err)
{
    /* Counting memory takes a lock for each allocation. After the first time this does nothing. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    if (sqlite_check_library(err))
        return NULL;
    struct store *store = xcalloc(1, sizeof *store);
    store->path = xstrdup(path);
    /* A store belongs to one thread, so it needs no mutex. */
    int flags = SQLITE_OPEN_READWRITE | (may_be_new ? SQLITE_OPEN_CREATE : 0) | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(path, &store->db, flags, NULL) ||
        sqlite3_busy_timeout(store->db, BUSY_WAIT_MS) || functions_add(store->db))
        fail(store, "open", NULL);
    else if (migrate(store->db, may_be_new, err))
        fail(store, "open", err->text);
    if (store_check(store, err))
        store_close(&store);
    return store;
}

struct store *store_open(const char *path, struct error *err)
{
    return open_file(path, true, err);
}

struct store *store_open_existing(const char *path, struct error *err)
{
    return open_file(path, false, err);
}

void store_close(struct store **handle)
{
    struct store *store = *handle;
    if (!store)
        return;
    for (size_t i = 0; i < store->prepared_count; i++) {
        struct prepared *prepared = &store->prepared[i];
        for (size_t j = 0; j < prepared->count; j++)
            sqlite3_finalize(prepared->statements[j]);
        free(prepared->statements);
        free(prepared->name);
        free(prepared->sql);
    }
    sqlite3_close(store->db);
    free(store->prepared);
    free(store->path);
    free(store);
    *handle = NULL;
}

struct store_image {
    sqlite3 *db;
    const char *path;
};

static bool copy_tables(sqlite3 *to, const char *to_name, sqlite3 *from, const char *from_name)
{
    sqlite3_backup *backup = sqlite3_backup_init(to, to_name, from, from_name);
    bool done = backup && sqlite3_backup_step(backup, -1) == SQLITE_DONE;
    return !sqlite3_backup_finish(backup) && done;
}

struct store_image *store_take_image(struct store *store)
{
    struct store_image *image = xcalloc(1, sizeof *image);
    image->path = store->path;
    if (sqlite3_open(":memory:", &image->db) || !copy_tables(image->db, "main", store->db, "temp"))
        store_image_free(&image);
    return image;
}

struct store *store_open_image(const struct store_image *image, struct error *err)
{
    struct store *store = store_open_existing(image->path, err);
    if (store && !copy_tables(store->db, "temp", image->db, "main"))
        fail(store, "copy the temporary tables", NULL);
    if (store && store_check(store, err))
        store_close(&store);
    return store;
}

void store_image_free(struct store_image **image)
{
    if (*image)
        sqlite3_close((*image)->db);
    free(*image);
    *image = NULL;
}

int store_check(struct store *store, struct error *err)
{
    if (store->failed)
        *err = store->failure;
    return store->failed ? -1 : 0;
}

const char *store_path(const struct store *store)
{
    return store->path;
}

int store_check_whole(struct store *store, struct error *err)
{
    if (!store->failed && migrate_check_whole(store->db, err))
        fail(store, "check", err->text);
    return store_check(store, err);
}

void store_begin(struct store *store)
{
    store_exec(store, store->depth++ ? "begin_nested" : "begin");
}

void store_rollback(struct store *store)
{
    /* SQLite itself rolls back the whole transaction after some failures, such as a full disk.
     * The outer levels must then fail too. */
    store->failed = false;
    store_exec(store, --store->depth ? "rollback_nested" : "rollback");
    store->failed &= store->depth > 0;
}

int store_commit(struct store *store, struct error *err)
{
    store_exec(store, store->depth > 1 ? "commit_nested" : "commit");
    if (store_check(store, err)) {
        store_rollback(store);
        return -1;
    }
    store->depth--;
    return 0;
}

int store_finish(struct store *store, int status, struct error *err)
{
    if (!status)
        return store_commit(store, err);
    store_rollback(store);
    return -1;
}

/* Up to the last semicolon that is not on a line of comment. */
static size_t length_of_statements(const char *start, const char *end)
{
    size_t length = 0;
    for (const char *line = start, *next; line < end; line = next + 1) {
        next = strchrnul(line, '\n');
        const char *semicolon = memrchr(line, ';', next - line);
        if (semicolon && strncmp(line, "--", 2) != 0)
            length = semicolon + 1 - start;
    }
    return length;
}

static size_t *hint_for(struct store *store, const char *name, const void *owner)
{
    struct hint *hint = &store->hints[((uintptr_t)name ^ (uintptr_t)owner) % HINTS];
    if (hint->name != name || hint->owner != owner)
        *hint = (struct hint){name, owner, SIZE_MAX};
    return &hint->index;
}

static struct prepared *find_prepared(struct store *store, const char *name)
{
    size_t *at = hint_for(store, name, NULL);
    if (*at < store->prepared_count && strcmp(store->prepared[*at].name, name) == 0)
        return &store->prepared[*at];
    for (*at = 0; *at < store->prepared_count; ++*at)
        if (strcmp(store->prepared[*at].name, name) == 0)
            return &store->prepared[*at];

    SCOPED_FREE char *heading = xasprintf("-- name: %s\n", name);
    const char *start = strstr(store_queries, heading);
    if (!start || strstr(start + 1, heading)) {
        fail(store, name, start ? "two queries have this name" : "no query has this name");
        return NULL;
    }
    const char *end = strstr(start + 1, "-- name: ");
    size_t length = length_of_statements(start, end ? end : start + strlen(start));
    struct prepared *prepared = ARRAY_ADD(store->prepared, store->prepared_count);
    prepared->name = xstrdup(name);
    prepared->rest = prepared->sql = xasprintf("%.*s", (int)length, start);
    return prepared;
}

static sqlite3_stmt *statement_at(struct store *store, struct prepared *prepared, size_t index)
{
    if (index == prepared->count) {
        sqlite3_stmt *statement = NULL;
        const char *rest;
        if (sqlite3_prepare_v2(store->db, prepared->rest, -1, &statement, &rest) || !statement) {
            fail(store, prepared->name, NULL);
            return NULL;
        }
        prepared->rest = rest;
        *ARRAY_ADD(prepared->statements, prepared->count) = statement;
    }
    if (sqlite3_stmt_busy(prepared->statements[index]))
        fail(store, prepared->name, "the query is already open");
    return store->failed ? NULL : prepared->statements[index];
}

static void bind_value(sqlite3_stmt *statement, int at, const struct binding *value)
{
    if (value->type == BINDING_INT)
        sqlite3_bind_int64(statement, at, value->integer);
    else if (value->type == BINDING_REAL)
        sqlite3_bind_double(statement, at, value->real);
    else if (value->type == BINDING_TEXT)
        sqlite3_bind_text(statement, at, value->text, -1, SQLITE_TRANSIENT);
    else
        sqlite3_bind_blob64(statement, at, buffer_text(value->blob), value->blob->length,
                            SQLITE_TRANSIENT);
}

static void fail_for(const struct query *query, const char *parameter, const char *complaint)
{
    SCOPED_FREE char *cause = xasprintf("the parameter %s %s", parameter, complaint);
    fail(query->store, query->name, cause);
}

/* Returns a bit for each of the values that the statement takes. */
static uint64_t bind_statement(const struct query *query, const struct binding *values)
{
    uint64_t used = 0;
    for (int at = sqlite3_bind_parameter_count(query->statement); at > 0; at--) {
        const char *parameter = sqlite3_bind_parameter_name(query->statement, at);
        const struct binding *value = values;
        while (value->name && !(parameter && strcmp(value->name, parameter + 1) == 0))
            value++;
        if (value->name)
            bind_value(query->statement, at, value);
        else
            fail_for(query, parameter ? parameter : "?", "has no value");
        used |= UINT64_C(1) << (value - values);
    }
    return used;
}

static struct query start(struct store *store, const char *name, const struct binding *values)
{
    struct query query = {.store = store, .name = name};
    struct prepared *prepared = store->failed ? NULL : find_prepared(store, name);
    uint64_t used = 0;
    for (size_t i = 0; prepared && (query.statement = statement_at(store, prepared, i)); i++) {
        used |= bind_statement(&query, values);
        if (i + 1 == prepared->count && !*prepared->rest)
            break;
        while (query_next(&query)) {
        }
    }
    for (size_t i = 0; values[i].name; i++)
        if (!(used >> i & 1))
            fail_for(&query, values[i].name, "is not in the query");
    return query;
}

int64_t store_exec_with(struct store *store, const char *name, const struct binding *values)
{
    struct query query = start(store, name, values);
    int64_t first = query_next(&query) ? sqlite3_column_int64(query.statement, 0) : 0;
    while (query_next(&query)) {
    }
    return first;
}

struct query *store_query_with(struct store *store, const char *name, const struct binding *values)
{
    struct query *query = xcalloc(1, sizeof *query);
    *query = start(store, name, values);
    return query;
}

bool query_next(struct query *query)
{
    if (!query->statement)
        return false;
    int status = query->store->failed ? SQLITE_DONE : sqlite3_step(query->statement);
    if (status == SQLITE_ROW)
        return true;
    if (status != SQLITE_DONE)
        fail(query->store, query->name, NULL);
    sqlite3_reset(query->statement);
    query->statement = NULL;
    return false;
}

void query_close(struct query **query)
{
    if (*query)
        sqlite3_reset((*query)->statement);
    free(*query);
    *query = NULL;
}

int query_column_count(struct query *query)
{
    return sqlite3_column_count(query->statement);
}

const char *query_column_name(struct query *query, int index)
{
    return sqlite3_column_name(query->statement, index);
}

static int column_index(struct query *query, const char *column)
{
    size_t *at = hint_for(query->store, column, query->statement);
    size_t count = query_column_count(query);
    if (*at < count && strcmp(query_column_name(query, (int)*at), column) == 0)
        return (int)*at;
    for (*at = 0; *at < count; ++*at)
        if (strcmp(query_column_name(query, (int)*at), column) == 0)
            return (int)*at;
    SCOPED_FREE char *cause = xasprintf("no column '%s' in the current row", column);
    fail(query->store, query->name, cause);
    return -1;
}

bool query_is_null(struct query *query, const char *column)
{
    return sqlite3_column_type(query->statement, column_index(query, column)) == SQLITE_NULL;
}

int64_t query_int(struct query *query, const char *column)
{
    return sqlite3_column_int64(query->statement, column_index(query, column));
}

double query_real(struct query *query, const char *column)
{
    int index = column_index(query, column);
    bool is_null = sqlite3_column_type(query->statement, index) == SQLITE_NULL;
    return is_null ? NAN : sqlite3_column_double(query->statement, index);
}

const char *query_text(struct query *query, const char *column)
{
    const unsigned char *text = sqlite3_column_text(query->statement, column_index(query, column));
    return text ? (const char *)text : "";
}

size_t query_bytes(struct query *query, const char *column)
{
    return sqlite3_column_bytes(query->statement, column_index(query, column));
}
