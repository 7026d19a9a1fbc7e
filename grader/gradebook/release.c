#include "gradebook/release.h"

int release_grades(const struct gradebook *gradebook, const struct actor *actor, struct error *err)
{
    struct store *store = gradebook->results->store;
    if (store_exec(store, "is_released"))
        return error_set(err,
                         "the grades are already released; `cugrade rerank` ranks them afresh");
    int64_t id =
        decision_record(store, actor, NULL, &(struct decision){.action = DECISION_RELEASE});
    store_exec(store, "add_release", BIND("decision_id", id),
               BIND("cases_version", gradebook->assignment->version));
    return store_check(store, err);
}

int release_rerank(const struct gradebook *gradebook, const struct actor *actor, struct error *err)
{
    struct store *store = gradebook->results->store;
    if (!store_exec(store, "is_released") && !store_check(store, err))
        return error_set(err, "the grades are not released, so their ranks are always fresh");
    decision_record(store, actor, NULL, &(struct decision){.action = DECISION_RERANK});
    return store_check(store, err);
}
