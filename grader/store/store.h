/* The database, and the one way to talk to it.
 *
 * SQL lives in .sql files under grader/ and scoreboard/, in folders called queries. A line
 * `-- name: add_run` starts a query, which may have several statements; each sees the same values
 * as ?1, ?2 and so on. `types` has a letter for each value:
 *
 *     i int (or bool)   l int64_t   d double, NAN for NULL   t const char *, NULL for NULL
 *     b const struct buffer *, as a blob
 *
 * The first failure sticks: later queries do nothing and return no rows, and store_check or
 * store_commit reports it. So callers need not test every step. */
#ifndef CUGRADE_STORE_H
#define CUGRADE_STORE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"

struct store;
struct query;

#define SCOPED_STORE SCOPED(store_close)
#define SCOPED_QUERY SCOPED(query_close)

/* Opens or makes the file, and brings an older format up to date. A newer one is refused. */
struct store *store_open(const char *path, struct error *err);
void store_close(struct store **store);

int store_check(struct store *store, struct error *err);

/* Transactions nest. After a failure store_commit undoes the work, reports and forgets it. */
void store_begin(struct store *store);
int store_commit(struct store *store, struct error *err);
void store_rollback(struct store *store);

/* Runs a query for its effect. Returns the integer in the first column of the last statement's
 * first row, as from a SELECT or a RETURNING clause, or else 0. */
int64_t store_exec(struct store *store, const char *name, const char *types, ...);

/* Runs all but the last statement, whose rows query_next then steps through. */
struct query *store_query(struct store *store, const char *name, const char *types, ...);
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
