#include "gradebook/decision.h"

#include <math.h>
#include <string.h>

static const char *const ACTIONS[] = {
    [DECISION_UNKNOWN] = "",
    [DECISION_ADJUST] = "adjust",
    [DECISION_UNADJUST] = "unadjust",
    [DECISION_MARK] = "mark",
    [DECISION_EXCUSE] = "excuse",
    [DECISION_UNEXCUSE] = "unexcuse",
    [DECISION_ROSTER] = "roster",
    [DECISION_RAISE] = "raise",
    [DECISION_CONFIRM] = "confirm",
    [DECISION_DISMISS] = "dismiss",
    [DECISION_PATCH] = "patch",
    [DECISION_UNPATCH] = "unpatch",
    [DECISION_WITHDRAW] = "withdraw",
    [DECISION_RESTORE] = "restore",
    [DECISION_RECEIVED] = "received",
    [DECISION_RENAME] = "rename",
    [DECISION_MOVE] = "move",
    [DECISION_ASSIGN] = "assign",
    [DECISION_ACCEPT] = "accept",
    [DECISION_DISCARD] = "discard",
    [DECISION_RELEASE] = "release",
    [DECISION_RERANK] = "rerank",
    [DECISION_MISSING] = "missing",
    [DECISION_UNMISSING] = "unmissing",
    [DECISION_EXTEND] = "extend",
    [DECISION_UNEXTEND] = "unextend",
    [DECISION_SHARE] = "share",
    [DECISION_APPEAL] = "appeal",
    [DECISION_ANSWER] = "answer",
    [DECISION_COMMENT] = "comment",
    [DECISION_UNCOMMENT] = "uncomment",
};

enum decision_action action_named(const char *name)
{
    for (size_t i = 0; i < COUNT(ACTIONS); i++)
        if (text_equal(ACTIONS[i], name))
            return (enum decision_action)i;
    return DECISION_UNKNOWN;
}

int decision_check_length(const char *text, struct error *err)
{
    size_t characters = 0;
    for (; *text; text++)
        characters += (*text & 0xC0) != 0x80 && *text != '\r';
    if (characters > DECISION_MOST_CHARACTERS)
        return error_set(err, "the text has %zu characters, and the limit is %d", characters,
                         DECISION_MOST_CHARACTERS);
    return 0;
}

static char *as_text(const char *typed)
{
    return typed ? text_from_bytes(typed, strlen(typed)) : xstrdup("");
}

int64_t decision_record(struct store *store, const struct actor *actor, const char *student_id,
                        const struct decision *decision)
{
    bool has_amount = decision->action == DECISION_ADJUST ||
                      decision->action == DECISION_UNADJUST || decision->action == DECISION_MARK;
    SCOPED_FREE char *who = as_text(actor->name), *detail = as_text(decision->detail);
    SCOPED_FREE char *reason = as_text(decision->comment ? decision->comment : actor->reason);
    return store_exec(
        store, "decision_add", BIND("decided_by", who), BIND("action", ACTIONS[decision->action]),
        BIND("student_id", student_id), BIND("submission_id", decision->submission_id),
        BIND("undoes", decision->undoes), BIND("raise_id", decision->raise_id),
        BIND("problem", decision->problem), BIND("subject", decision->subject),
        BIND("severity", severity_name(decision->severity)), BIND("detail", detail),
        BIND("amount", has_amount ? decision->amount.value : NAN),
        BIND("unit", unit_name(decision->amount.unit)), BIND("moment", decision->moment),
        BIND("reason", reason), BIND("items", decision->items),
        BIND("by_items", decision->by_items), BIND("line", decision->line));
}

int decision_record_for_each(struct store *store, const struct actor *actor, const char *who,
                             struct decision decision, struct error *err)
{
    SCOPED_LIST struct list ids = {0};
    if (decision_find_students(store, who, &ids, err))
        return -1;
    for (size_t i = 0; i < ids.count; i++)
        decision_record(store, actor, ids.items[i], &decision);
    return store_check(store, err);
}

/* Returns whether it found any. */
static bool add_found(struct store *store, const char *query, const char *who, struct list *ids)
{
    size_t before = ids->count;
    SCOPED_QUERY struct query *row = store_query(store, query, BIND("who", who));
    while (query_next(row))
        list_add(ids, query_text(row, "id"));
    return ids->count > before;
}

int decision_find_students(struct store *store, const char *who, struct list *ids,
                           struct error *err)
{
    if (add_found(store, "student_by_id", who, ids) ||
        add_found(store, "student_by_loose_id", who, ids) ||
        add_found(store, "students_by_team", who, ids))
        return 0;
    return store_check(store, err)
               ? -1
               : error_set(err, "no student in these results has the id '%s'", who);
}

int decision_find_team(struct store *store, const char *name, struct list *ids, struct error *err)
{
    if (add_found(store, "students_by_team", name, ids))
        return 0;
    return store_check(store, err)
               ? -1
               : error_set(err, "no team in these results is called '%s'", name);
}

char *decision_find_student(struct store *store, const char *who, struct error *err)
{
    SCOPED_LIST struct list ids = {0};
    return decision_find_students(store, who, &ids, err) ? NULL : xstrdup(ids.items[0]);
}

int decision_find_attempt(struct store *store, const char *student_id, int number,
                          struct attempt_ref *attempt, struct error *err)
{
    SCOPED_QUERY struct query *row = store_query(
        store, "decision_attempt", BIND("student_id", student_id), BIND("number", number));
    if (query_next(row)) {
        *attempt =
            (struct attempt_ref){(int)query_int(row, "number"), query_int(row, "original_id"),
                                 query_int(row, "submission_id"), query_int(row, "withdrawn"),
                                 query_int(row, "roster_time")};
        return 0;
    }
    if (store_check(store, err))
        return -1;
    if (!number)
        return error_set(err, "%s has handed in nothing that counts", student_id);
    return error_set(err, "%s has no attempt %d; `cugrade history` lists them", student_id, number);
}
