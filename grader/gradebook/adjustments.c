#include "gradebook/adjustments.h"

static const char LABEL[] = "adjustment";

int adjustments_add(struct store *store, const struct actor *actor, const char *who,
                    struct amount amount, struct error *err)
{
    return decision_record_for_each(
        store, actor, who,
        (struct decision){.action = DECISION_ADJUST, .subject = LABEL, .amount = amount}, err);
}

/* Takes back the student's latest, and sets *what to its description. Free that. */
static int undo_latest(struct store *store, const struct actor *actor, const char *id, char **what,
                       struct error *err)
{
    SCOPED_QUERY struct query *row =
        store_query(store, "latest_adjustment", BIND("student_id", id));
    if (!query_next(row))
        return store_check(store, err) ? -1
                                       : error_set(err, "%s has no adjustment to take back", id);
    struct amount amount = {query_real(row, "amount"), unit_named(query_text(row, "unit"))};
    SCOPED_FREE char *text = amount_text(amount);
    *what = xasprintf("%s (%s)", text, query_text(row, "reason"));
    decision_record(store, actor, id,
                    &(struct decision){.action = DECISION_UNADJUST,
                                       .undoes = query_int(row, "id"),
                                       .subject = LABEL,
                                       .amount = amount});
    return 0;
}

int adjustments_undo(struct store *store, const struct actor *actor, const char *who,
                     struct error *err)
{
    SCOPED_LIST struct list ids = {0};
    SCOPED_FREE char *first = NULL;
    if (decision_find_students(store, who, &ids, err) ||
        undo_latest(store, actor, ids.items[0], &first, err))
        return -1;
    for (size_t i = 1; i < ids.count; i++) {
        SCOPED_FREE char *other = NULL;
        if (undo_latest(store, actor, ids.items[i], &other, err))
            return -1;
        if (!text_equal(first, other))
            return error_set(err,
                             "the latest adjustment of %s is %s, but that of %s is %s; take them "
                             "back one student at a time",
                             ids.items[0], first, ids.items[i], other);
    }
    return store_check(store, err);
}

int adjustments_excuse(struct store *store, const struct actor *actor, const char *who,
                       bool excused, struct error *err)
{
    return decision_record_for_each(
        store, actor, who,
        (struct decision){.action = excused ? DECISION_EXCUSE : DECISION_UNEXCUSE}, err);
}

int adjustments_missing(struct store *store, const struct actor *actor, const char *who,
                        bool is_missing, struct error *err)
{
    if (!is_missing)
        return decision_record_for_each(store, actor, who,
                                        (struct decision){.action = DECISION_UNMISSING}, err);
    SCOPED_LIST struct list named = {0}, ids = {0}, doubts = {0};
    if (who && decision_find_students(store, who, &named, err))
        return -1;
    SCOPED_QUERY struct query *row = store_query(store, "list_held");
    while (query_next(row))
        if (!who || list_has(&named, query_text(row, "student_id"))) {
            list_add(&ids, query_text(row, "student_id"));
            list_add(&doubts, query_text(row, "detail"));
        }
    int64_t arrival = store_exec(store, "next_arrival");
    for (size_t i = 0; i < ids.count; i++)
        decision_record(store, actor, ids.items[i],
                        &(struct decision){.action = DECISION_MISSING,
                                           .detail = doubts.items[i],
                                           .moment = arrival});
    if (store_check(store, err) || ids.count)
        return store_check(store, err);
    return who ? error_set(err,
                           "%s is not pending for want of an upload; `cugrade withdraw` takes an "
                           "attempt out of the running",
                           who)
               : error_set(err, "nobody is pending for want of an upload");
}
