#include "gradebook/shares.h"

#include <stdio.h>

#include "base/text.h"

int shares_give(struct store *store, const struct actor *actor, const char *student_id,
                const char *marker, struct error *err)
{
    decision_record(store, actor, student_id,
                    &(struct decision){.action = DECISION_SHARE, .subject = marker});
    return store_check(store, err);
}

static size_t times_named(const struct list *markers, const char *name)
{
    size_t times = 0;
    for (size_t i = 0; i < markers->count; i++)
        times += text_equal(markers->items[i], name);
    return times;
}

/* Whose load would be the least with one more. */
static size_t least_loaded(const struct list *markers, const size_t *loads)
{
    size_t least = 0;
    for (size_t i = 1; i < markers->count; i++)
        if ((loads[i] + 1) * times_named(markers, markers->items[least]) <
            (loads[least] + 1) * times_named(markers, markers->items[i]))
            least = i;
    return least;
}

static void add_load(const struct list *markers, size_t *loads, const char *name)
{
    for (size_t i = 0; i < markers->count; i++)
        loads[i] += text_equal(markers->items[i], name);
}

int shares_deal(struct store *store, const struct actor *actor, const struct list *markers,
                bool afresh, struct error *err)
{
    if (!markers->count)
        return error_set(err, "name who is to mark");
    if (!store_exec(store, "count_criteria") && !store_check(store, err))
        return error_set(err, "there is nothing to mark: [marks] names no criterion");
    SCOPED_FREE size_t *loads = xcalloc(markers->count, sizeof *loads);
    SCOPED_LIST struct list ids = {0}, former = {0};
    SCOPED_QUERY struct query *row = store_query(store, "shares_entrants");
    while (query_next(row)) {
        const char *marker = query_text(row, "marker");
        if (!query_int(row, "unmarked") || (!afresh && list_has(markers, marker))) {
            add_load(markers, loads, marker);
            continue;
        }
        list_add(&ids, query_text(row, "entrant"));
        list_add(&former, marker);
    }
    for (size_t i = 0; i < ids.count; i++) {
        const char *marker = markers->items[least_loaded(markers, loads)];
        add_load(markers, loads, marker);
        if (!text_equal(marker, former.items[i]) &&
            shares_give(store, actor, ids.items[i], marker, err))
            return -1;
    }
    return store_check(store, err);
}

int shares_print(struct store *store, const char *marker, struct error *err)
{
    SCOPED_QUERY struct query *row =
        marker ? store_query(store, "shares_of_marker", BIND("marker", marker))
               : store_query(store, "shares_progress");
    while (query_next(row))
        printf("%-20s %s\n", query_text(row, "who"), query_text(row, "state"));
    return store_check(store, err);
}
