#include "score/decision.h"

#include <pwd.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

void decision_record(struct store *store, const struct decision *decision)
{
    const struct passwd *user = getpwuid(geteuid());
    SCOPED_FREE char *who = user ? xstrdup(user->pw_name) : xasprintf("user %u", geteuid());
    const char *typed = decision->reason ? decision->reason : "";
    SCOPED_FREE char *reason = text_from_bytes(typed, strlen(typed));
    store_exec_positional(store, "decision_add", "tttlttttdt", who, decision->action,
                          decision->student_id, decision->original_id, decision->problem,
                          decision->subject, decision->severity, decision->detail, decision->points,
                          reason);
}

char *decision_find_student(struct store *store, const char *id, struct error *err)
{
    if (store_exec_positional(store, "decision_has_student", "t", id))
        return xstrdup(id);
    SCOPED_QUERY struct query *alike =
        store_query_positional(store, "decision_students_alike", "t", id);
    if (query_next(alike) && query_int(alike, "count") == 1)
        return xstrdup(query_text(alike, "id"));
    if (!store_check(store, err))
        error_write(err, 0, "no student in these results has the id '%s'", id);
    return NULL;
}

int decision_find_attempt(struct store *store, const char *student_id, int number,
                          int64_t *original_id, struct error *err)
{
    *original_id = store_exec_positional(store, "decision_attempt", "ti", student_id, number);
    if (store_check(store, err))
        return -1;
    if (*original_id)
        return 0;
    if (!number)
        return error_set(err, "%s has handed in nothing", student_id);
    return error_set(err, "%s has no attempt %d; `cugrade history` lists them", student_id, number);
}
