#include "gradebook/adjustments.h"

static const char LABEL[] = "adjustment";

static int record_for_each(struct store *store, const struct actor *actor, const char *who,
                           struct decision decision, struct error *err)
{
    SCOPED_LIST struct list ids = {0};
    if (decision_find_students(store, who, &ids, err))
        return -1;
    for (size_t i = 0; i < ids.count; i++)
        decision_record(store, actor, ids.items[i], &decision);
    return store_check(store, err);
}

int adjustments_add(struct store *store, const struct actor *actor, const char *who,
                    struct amount amount, struct error *err)
{
    return record_for_each(
        store, actor, who,
        (struct decision){.action = DECISION_ADJUST, .subject = LABEL, .amount = amount}, err);
}

int adjustments_undo(struct store *store, const struct actor *actor, const char *who,
                     struct error *err)
{
    SCOPED_LIST struct list ids = {0};
    if (decision_find_students(store, who, &ids, err))
        return -1;
    for (size_t i = 0; i < ids.count; i++) {
        SCOPED_QUERY struct query *row =
            store_query(store, "latest_adjustment", BIND("student_id", ids.items[i]));
        if (!query_next(row))
            return store_check(store, err)
                       ? -1
                       : error_set(err, "%s has no adjustment to take back", ids.items[i]);
        struct amount amount = {query_real(row, "amount"), unit_named(query_text(row, "unit"))};
        decision_record(store, actor, ids.items[i],
                        &(struct decision){.action = DECISION_UNADJUST,
                                           .undoes = query_int(row, "id"),
                                           .subject = LABEL,
                                           .amount = amount});
    }
    return store_check(store, err);
}

int adjustments_excuse(struct store *store, const struct actor *actor, const char *who,
                       bool excused, struct error *err)
{
    return record_for_each(
        store, actor, who,
        (struct decision){.action = excused ? DECISION_EXCUSE : DECISION_UNEXCUSE}, err);
}
