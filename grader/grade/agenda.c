#include "grade/agenda.h"

#include "base/text.h"
#include "score/rank.h"

/* Steady or not, no case of a run is timed for more rounds than this. */
enum { LAST_ROUND = 24 };

static struct order *add_order(struct orders *orders, struct query *row, const char *token)
{
    SCOPED_FREE char *label =
        xasprintf("%s %s", query_text(row, "student_id"), query_text(row, "name"));
    struct order *order =
        orders_add(orders, token, label, query_text(row, "file_name"), query_text(row, "sha256"));
    order->submission_id = query_int(row, "submission_id");
    order->student_id = xstrdup(query_text(row, "student_id"));
    return order;
}

static struct query *ask(const struct agenda *agenda, const char *name, const char *first,
                         const char *second)
{
    const struct station *station = &agenda->workshop->station;
    return store_query(agenda->store, name, "tttttt", station->assignment->version,
                       station->gpu ? station->gpu->model : NULL, station->toolkit.version,
                       agenda->workshop->flags, first, second);
}

void agenda_judging(const struct agenda *agenda, struct orders *orders)
{
    const struct list *regraded = agenda->regraded;
    SCOPED_QUERY struct query *row = ask(agenda, "submissions_to_judge", NULL, NULL);
    while (query_next(row)) {
        if (regraded ? regraded->count && !list_has(regraded, query_text(row, "student_id"))
                     : query_int(row, "is_current"))
            continue;
        struct order *order = add_order(orders, row, NULL);
        order->proposed = query_int(row, regraded ? "has_run" : "has_released_run");
        order->rounds = agenda->rounds;
    }
}

static void want_more(struct orders *orders, struct query *row, const struct testcase *test,
                      int rounds)
{
    const char *token = query_text(row, "token");
    struct order *order = NULL;
    for (size_t i = 0; i < orders->count; i++)
        if (text_equal(orders->items[i].token, token))
            order = &orders->items[i];
    if (!order)
        order = add_order(orders, row, token);
    order->first_round = (int)query_int(row, "next_round");
    order->rounds = rounds > order->rounds ? rounds : order->rounds;
    list_addf(&order->cases, "%s/%s", test->exercise->name, test->name);
}

static struct timing *read_field(const struct agenda *agenda, const struct testcase *test,
                                 size_t *count)
{
    struct timing *field = NULL;
    SCOPED_QUERY struct query *row = ask(agenda, "field_of_case", test->exercise->name, test->name);
    for (*count = 0; query_next(row);)
        *ARRAY_ADD(field, *count) =
            (struct timing){query_real(row, "median_ms"), query_real(row, "low_ms"),
                            query_real(row, "high_ms"), (int)query_int(row, "rounds")};
    return field;
}

static void settle_case(const struct agenda *agenda, const struct testcase *test,
                        struct orders *orders)
{
    size_t count;
    SCOPED_FREE struct timing *field = read_field(agenda, test, &count);
    SCOPED_QUERY struct query *row = ask(agenda, "field_of_case", test->exercise->name, test->name);
    for (size_t i = 0; i < count && query_next(row); i++) {
        /* Until a regrade is accepted, it changes nothing about the runs that count. */
        if (query_int(row, "next_round") > LAST_ROUND ||
            (agenda->regraded && !query_int(row, "proposed")))
            continue;
        int rounds = query_int(row, "held") ? 0 : timing_rounds_wanted(field, count, i);
        if (!field[i].rounds || (!rounds && !timing_will_do(&field[i])))
            rounds = agenda->rounds - field[i].rounds;
        if (rounds > 0)
            want_more(orders, row, test, rounds);
    }
}

void agenda_timing(const struct agenda *agenda, struct orders *orders)
{
    const struct station *station = &agenda->workshop->station;
    for (size_t i = 0; station->gpu && agenda->rounds && i < station->assignment->exercise_count;
         i++) {
        const struct exercise *exercise = &station->assignment->exercises[i];
        for (size_t j = 0; j < exercise->case_count; j++)
            if (exercise->cases[j].ranked)
                settle_case(agenda, &exercise->cases[j], orders);
    }
}
