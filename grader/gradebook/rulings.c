#include "gradebook/rulings.h"

#include <string.h>

#include "score/copying.h"
#include "score/lateness.h"
#include "score/previews.h"

int rulings_raise(struct store *store, const struct actor *actor, const char *student_id,
                  const char *problem, const char *rule, const char *severity, struct error *err)
{
    if (!severity_named(severity))
        return error_set(err, "'%s' is not a severity; there are violation, review and deduction",
                         severity);
    if (rule[strspn(rule, "abcdefghijklmnopqrstuvwxyz0123456789_")])
        return error_set(err, "the rule '%s' must be one word of a-z, 0-9 and _", rule);
    if (text_equal(rule, RULE_LATE))
        return error_set(err, "lateness follows from [deadline] and the time of handing in; "
                              "`cugrade adjust` takes points off by hand");
    if (*problem && !store_exec(store, "has_problem", BIND("name", problem)))
        return error_set(err, "the assignment has no problem '%s'", problem);
    if (store_exec(store, "finding_stands", BIND("student_id", student_id),
                   BIND("problem", problem), BIND("rule", rule)))
        return error_set(err,
                         "%s already has the finding '%s'; confirm or dismiss that one, or "
                         "name another --rule",
                         student_id, rule);
    int64_t upload_id = store_exec(store, "team_upload", BIND("student_id", student_id));
    decision_record(store, actor, student_id,
                    &(struct decision){.action = DECISION_RAISE,
                                       .submission_id = upload_id,
                                       .problem = problem,
                                       .subject = rule,
                                       .detail = actor->reason,
                                       .severity = severity_named(severity)});
    return store_check(store, err);
}

static struct decision ruling_on(struct query *finding, enum decision_action action)
{
    enum severity standing = severity_named(query_text(finding, "severity"));
    enum severity found = severity_named(query_text(finding, "found_severity"));
    return (struct decision){
        .action = action,
        .submission_id = query_int(finding, "upload_id"),
        .raise_id = query_int(finding, "raise_id"),
        .problem = query_text(finding, "problem"),
        .subject = query_text(finding, "rule"),
        .detail = query_text(finding, "detail"),
        .severity = ruling_severity(action == DECISION_CONFIRM, standing, found),
    };
}

int rulings_decide(struct store *store, const struct actor *actor, const char *student_id,
                   enum decision_action action, const char *name, int attempt, struct error *err)
{
    struct attempt_ref unused;
    if (attempt && decision_find_attempt(store, student_id, attempt, &unused, err))
        return -1;
    SCOPED_LIST struct list others = {0};
    SCOPED_QUERY struct query *finding = store_query(
        store, "findings_to_rule_on", BIND("student_id", student_id), BIND("attempt", attempt));
    while (query_next(finding)) {
        if (text_equal(query_text(finding, "name"), name) ||
            (text_equal(query_text(finding, "rule"), name) &&
             query_int(finding, "namesakes") == 1)) {
            struct decision ruling = ruling_on(finding, action);
            decision_record(store, actor, student_id, &ruling);
            if (action == DECISION_DISMISS && text_equal(ruling.subject, RULE_SIMILAR))
                store_exec(store, "copies_dismiss", BIND("student_id", student_id),
                           BIND("attempt", query_int(finding, "attempt")));
            return store_check(store, err);
        }
        list_add(&others, query_text(finding, "name"));
    }
    if (store_check(store, err))
        return -1;
    SCOPED_FREE char *names = list_join(&others, ", ");
    return error_set(err, "'%s' names no single finding of %s, who has: %s", name, student_id,
                     others.count ? names : "none");
}
