#include "gradebook/extensions.h"

#include "base/moment.h"

int extensions_grant(const struct gradebook *gradebook, const struct actor *actor, const char *who,
                     const char *until, struct error *err)
{
    SCOPED_POLICY struct policy policy = {0};
    int64_t due_at;
    if (policy_read(&policy, &gradebook->assignment->config, err) ||
        policy_read_extension(&policy, until, &due_at, err))
        return -1;
    SCOPED_FREE char *time = moment_text(due_at, policy.zone), *words = xasprintf("to %s", time);
    return decision_record_for_each(
        gradebook->results->store, actor, who,
        (struct decision){.action = DECISION_EXTEND, .subject = words, .moment = due_at}, err);
}

int extensions_undo(struct store *store, const struct actor *actor, const char *who,
                    struct error *err)
{
    SCOPED_LIST struct list ids = {0};
    if (decision_find_students(store, who, &ids, err))
        return -1;
    for (size_t i = 0; i < ids.count; i++) {
        int64_t latest = store_exec(store, "latest_extension", BIND("student_id", ids.items[i]));
        if (!latest && !store_check(store, err))
            return error_set(err,
                             "%s has no extension to take back; one in [extensions] has to be "
                             "removed there",
                             ids.items[i]);
        decision_record(store, actor, ids.items[i],
                        &(struct decision){.action = DECISION_UNEXTEND, .undoes = latest});
    }
    return store_check(store, err);
}
