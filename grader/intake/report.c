/* What staff are told after a scan. */
#include <inttypes.h>
#include <stdio.h>

#include "base/text.h"
#include "intake/intake.h"
#include "intake/students.h"

static void print_counts(struct store *store)
{
    SCOPED_QUERY struct query *row = store_query(store, "count_class");
    if (!query_next(row))
        return;
    size_t attempts = query_int(row, "attempts"), senders = query_int(row, "senders");
    printf("%zu attempt%s from %zu student%s", attempts, text_plural(attempts), senders,
           text_plural(senders));
    if (query_int(row, "on_roster"))
        printf("; %" PRId64 " on the roster", query_int(row, "on_roster"));
    puts(".");
}

void intake_report(struct store *store)
{
    print_counts(store);
    SCOPED_QUERY struct query *missing = store_query(store, "list_missing");
    while (query_next(missing))
        printf("  %-9s %s (%s)\n", "missing", query_text(missing, "id"),
               query_text(missing, "name"));

    SCOPED_QUERY struct query *unknown = store_query(store, "list_unknown");
    while (query_next(unknown)) {
        SCOPED_FREE char *namesake = students_namesake(store, query_text(unknown, "name"));
        printf("  %-9s %s (%s) is not on the roster%s%s\n", "unknown", query_text(unknown, "id"),
               query_text(unknown, "name"), namesake ? ", but has the name of " : "",
               namesake ? namesake : "");
    }

    SCOPED_QUERY struct query *notes = store_query(store, "list_intake_notes");
    while (query_next(notes))
        printf("  %-9s %s: %s\n", query_text(notes, "kind"), query_text(notes, "subject"),
               query_text(notes, "detail"));
}
