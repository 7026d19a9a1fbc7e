/* arrivals_report: what staff are told after a scan, or a new roster. */
#include <inttypes.h>
#include <stdio.h>

#include "gradebook/arrivals.h"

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
    SCOPED_QUERY struct query *teams = store_query(store, "count_teams");
    size_t count = query_next(teams) ? query_int(teams, "teams") : 0;
    if (count)
        printf("; %zu team%s of %s", count, text_plural(count), query_text(teams, "smallest"));
    if (count && query_int(teams, "largest") > query_int(teams, "smallest"))
        printf(" to %s", query_text(teams, "largest"));
    puts(".");
}

static void print_unknown(struct store *store)
{
    SCOPED_ARENA struct arena arena = {0};
    struct records records = {0};
    struct people people;
    records_read_rosters(store, &arena, &records);
    people_enrol(&people, &arena, &records);
    SCOPED_QUERY struct query *unknown = store_query(store, "list_unknown");
    while (query_next(unknown)) {
        const char *name = query_text(unknown, "name");
        const struct roster_entry *namesake = directory_by_name(&people.roster, name);
        printf("  %-9s %s (%s) is not on the roster%s%s\n", "unknown", query_text(unknown, "id"),
               name, namesake ? ", but has the name of " : "", namesake ? namesake->id : "");
    }
}

static void print_doubts(struct store *store)
{
    bool has_any = false;
    SCOPED_QUERY struct query *row = store_query(store, "list_doubts");
    for (; query_next(row); has_any = true)
        printf("Pending with no upload (%s): %s.\n", query_text(row, "who"),
               query_text(row, "detail"));
    if (has_any)
        puts("If they handed in nothing, say so with `cugrade missing ID --reason TEXT`, or with "
             "--all.");
}

void arrivals_report(struct store *store)
{
    print_counts(store);
    SCOPED_QUERY struct query *missing = store_query(store, "list_missing");
    while (query_next(missing))
        printf("  %-9s %s (%s)\n", query_text(missing, "status"), query_text(missing, "id"),
               query_text(missing, "name"));
    print_unknown(store);
    SCOPED_QUERY struct query *notes = store_query(store, "list_intake_notes");
    while (query_next(notes))
        printf("  %-9s %s: %s\n", query_text(notes, "kind"), query_text(notes, "subject"),
               query_text(notes, "detail"));
    print_doubts(store);
}

int arrivals_check_read(struct store *store, struct error *err)
{
    SCOPED_QUERY struct query *row = store_query(store, "list_unread");
    if (!query_next(row))
        return store_check(store, err);
    return error_set(err,
                     "cannot read '%.200s'%s: %.400s\nThe rest was taken in, and whoever this may "
                     "concern is pending. Download it again, or take it out of the submissions.",
                     query_text(row, "subject"), query_int(row, "count") > 1 ? " and more" : "",
                     query_text(row, "detail"));
}
