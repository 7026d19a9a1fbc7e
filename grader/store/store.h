/* The database, and the one way to talk to it.
 *
 * SQL lives in .sql files under grader/ and scoreboard/, in folders called queries. A line
 * `-- name: add_run` starts a query, which may have several statements. Values are bound by name:
 *
 *     store_exec(store, "set_setting", BIND("key", "title"), BIND("value", title));
 *
 * A parameter without a value is a failure, and so is a value that no statement uses.
 *
 * The first failure sticks: later queries do nothing and return no rows, and store_check or
 * store_commit reports it. So callers need not test every step. */
#ifndef CUGRADE_STORE_H
#define CUGRADE_STORE_H

#include <stdbool.h>
#include <stdint.h>

#include "store/binding.h"

struct store;
struct query;

#define SCOPED_STORE SCOPED(store_close)
#define SCOPED_QUERY SCOPED(query_close)

/* Opens or makes the file, and brings an older format up to date. A newer one is refused. */
struct store *store_open(const char *path, struct error *err);

/* The same, but refuses a file that is absent, empty or without tables. */
struct store *store_open_existing(const char *path, struct error *err);
void store_close(struct store **store);

/* A connection must not be used across a fork. An image can be: it has a connection's temporary
 * tables in memory, and opens as another connection to the same file that has them too. Taking
 * one gives NULL if it fails. */
struct store_image;
#define SCOPED_STORE_IMAGE SCOPED(store_image_free)
struct store_image *store_take_image(struct store *store);
struct store *store_open_image(const struct store_image *image, struct error *err);
void store_image_free(struct store_image **image);

int store_check(struct store *store, struct error *err);

const char *store_path(const struct store *store);

/* Reads the whole file, and fails if any of it is damaged. */
int store_check_whole(struct store *store, struct error *err);

/* Transactions nest. After a failure store_commit undoes the work, reports and forgets it. */
void store_begin(struct store *store);
int store_commit(struct store *store, struct error *err);
void store_rollback(struct store *store);

/* Commits if `status`, that of the work, is 0. Otherwise rolls back and returns -1. */
int store_finish(struct store *store, int status, struct error *err);

/* Runs a query for its effect. Returns the integer in the first column of the last statement's
 * first row, as from a SELECT or a RETURNING clause, or else 0. */
#define store_exec(store, name, ...) store_exec_with(store, name, BINDINGS(__VA_ARGS__))
int64_t store_exec_with(struct store *store, const char *name, const struct binding *values);

/* Runs all but the last statement, whose rows query_next then steps through. */
#define store_query(store, name, ...) store_query_with(store, name, BINDINGS(__VA_ARGS__))
struct query *store_query_with(struct store *store, const char *name, const struct binding *values);
bool query_next(struct query *query);
void query_close(struct query **query);

/* Columns of the current row, by name. NULL reads as 0, NAN or "". Text lasts until the next step.
 */
bool query_is_null(struct query *query, const char *column);
int64_t query_int(struct query *query, const char *column);
double query_real(struct query *query, const char *column);
const char *query_text(struct query *query, const char *column);
size_t query_bytes(struct query *query, const char *column);

int query_column_count(struct query *query);
const char *query_column_name(struct query *query, int index);

#endif
