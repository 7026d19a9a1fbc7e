#include "gradebook/proposals.h"

#include <stdio.h>

#include "gradebook/differences.h"

/* With NULL for the student, everybody's. Returns whether there were any. */
static bool settle(struct store *store, const struct actor *actor, const char *student_id,
                   bool accept)
{
    bool any = false;
    SCOPED_QUERY struct query *row =
        store_query(store, "list_proposals", BIND("student_id", student_id));
    for (; query_next(row); any = true) {
        const char *id = query_text(row, "student_id");
        struct decision decision = {.action = accept ? DECISION_ACCEPT : DECISION_DISCARD,
                                    .subject = query_text(row, "runs")};
        if (store_exec(store, "has_unsettled_runs", BIND("student_id", id)))
            store_exec(store, "settle_runs", BIND("student_id", id),
                       BIND("decision_id", decision_record(store, actor, id, &decision)));
    }
    return any;
}

static int settle_all(struct store *store, const struct actor *actor, const struct list *students,
                      bool accept, struct error *err)
{
    if (!students->count && !settle(store, actor, NULL, accept) && !store_check(store, err))
        return error_set(err, "no regrade is waiting; `cugrade regrade` proposes one");
    for (size_t i = 0; i < students->count; i++) {
        SCOPED_FREE char *id = decision_find_student(store, students->items[i], err);
        if (!id)
            return -1;
        if (!settle(store, actor, id, accept) && !store_check(store, err))
            return error_set(err, "no regrade of %s is waiting", id);
    }
    return store_check(store, err);
}

int proposals_settle(const struct gradebook *gradebook, const struct actor *actor,
                     const struct list *students, bool accept, struct error *err)
{
    if (gradebook_update(gradebook, err))
        return -1;
    return settle_all(gradebook->results->store, actor, students, accept, err);
}

/* The grades are brought up to date first, so that the report holds the proposals' doing alone. */
static int try_proposals(const struct gradebook *gradebook, const struct list *students,
                         struct buffer *report, struct error *err)
{
    struct store *store = gradebook->results->store;
    if (gradebook_update(gradebook, err))
        return -1;
    if (!store_exec(store, "count_proposals")) {
        buffer_add_text(report, "No regrade is waiting.\n");
        return store_check(store, err);
    }
    int64_t powerless = store_exec(store, "count_powerless_proposals");
    differences_start(store);
    if (settle_all(store, &(struct actor){.name = "preview"}, students, true, err) ||
        gradebook_update(gradebook, err))
        return -1;
    buffer_add_text(report, "If the regrade is accepted:\n");
    differences_describe(store, report);
    if (powerless)
        buffer_add_text(report, "An emulated run never replaces one from a GPU.\n");
    buffer_add_text(report, "Nothing counts yet. Run `cugrade accept [ID...]` or "
                            "`cugrade discard [ID...]`.\n");
    return store_check(store, err);
}

int proposals_preview(const struct gradebook *gradebook, const struct list *students,
                      struct error *err)
{
    SCOPED_BUFFER struct buffer report = {0};
    store_begin(gradebook->results->store);
    int status = try_proposals(gradebook, students, &report, err);
    store_rollback(gradebook->results->store);
    if (!status)
        fputs(buffer_text(&report), stdout);
    return status;
}
