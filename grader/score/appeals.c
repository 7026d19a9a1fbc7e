#include "score/appeals.h"

#include <stdio.h>

#include "score/decision.h"
#include "score/differences.h"
#include "score/score.h"

/* With NULL for the student, everybody's. Returns whether there were any. */
static bool settle(struct store *store, const char *student_id, bool accept, const char *reason)
{
    if (!store_exec_positional(store, "appeals_count_proposals", "t", student_id))
        return false;
    SCOPED_QUERY struct query *row =
        store_query_positional(store, "appeals_proposals", "t", student_id);
    while (query_next(row))
        decision_record(store, &(struct decision){.action = accept ? "accept" : "discard",
                                                  .student_id = query_text(row, "student_id"),
                                                  .subject = query_text(row, "runs"),
                                                  .reason = reason});
    store_exec_positional(store, "appeals_settle", "tt", student_id,
                          accept ? "accepted" : "discarded");
    return true;
}

int appeals_settle(struct store *store, const struct list *student_ids, bool accept,
                   const char *reason, struct error *err)
{
    if (!student_ids->count && !settle(store, NULL, accept, reason) && !store_check(store, err))
        return error_set(err, "no regrade is waiting; `cugrade regrade` proposes one");
    for (size_t i = 0; i < student_ids->count; i++) {
        SCOPED_FREE char *id = decision_find_student(store, student_ids->items[i], err);
        if (!id)
            return -1;
        if (!settle(store, id, accept, reason) && !store_check(store, err))
            return error_set(err, "no regrade of %s is waiting", id);
    }
    return store_check(store, err);
}

/* Scores are brought up to date first, so that the report holds the proposals' doing alone. */
static int try_proposals(struct results *results, const struct assignment *assignment,
                         const struct list *student_ids, struct buffer *report, struct error *err)
{
    struct store *store = results->store;
    if (score_update(results, assignment, err))
        return -1;
    int64_t powerless = store_exec(store, "appeals_count_powerless");
    differences_start(store);
    if (appeals_settle(store, student_ids, true, NULL, err) ||
        score_update(results, assignment, err))
        return -1;
    differences_describe(store, report);
    if (powerless)
        buffer_add_text(report, "An emulated run never replaces one from a GPU.\n");
    return store_check(store, err);
}

int appeals_preview(struct results *results, const struct assignment *assignment,
                    const struct list *student_ids, struct error *err)
{
    if (!store_exec_positional(results->store, "appeals_count_proposals", "t", NULL)) {
        puts("No regrade is waiting.");
        return store_check(results->store, err);
    }
    SCOPED_BUFFER struct buffer report = {0};
    store_begin(results->store);
    int status = try_proposals(results, assignment, student_ids, &report, err);
    store_rollback(results->store);
    if (!status)
        printf("If the regrade is accepted:\n%s"
               "Nothing counts yet. Run `cugrade accept [ID...]` or `cugrade discard [ID...]`.\n",
               buffer_text(&report));
    return status;
}

int appeals_print_differences(struct results *results, const struct assignment *assignment,
                              struct error *err)
{
    return appeals_preview(results, assignment, &(struct list){0}, err);
}

int appeals_release(struct store *store, const char *reason, struct error *err)
{
    if (store_exec(store, "appeals_is_released"))
        return error_set(err,
                         "the grades are already released; `cugrade rerank` ranks them afresh");
    store_exec(store, "appeals_release");
    decision_record(store, &(struct decision){.action = "release", .reason = reason});
    return store_check(store, err);
}

int appeals_rerank(struct store *store, const char *reason, struct error *err)
{
    if (!store_exec(store, "appeals_is_released") && !store_check(store, err))
        return error_set(err, "the grades are not released, so their ranks are always fresh");
    store_exec(store, "appeals_let_go");
    decision_record(store, &(struct decision){.action = "rerank", .reason = reason});
    return store_check(store, err);
}
