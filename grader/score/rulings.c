#include "score/rulings.h"

#include <string.h>

#include "base/list.h"
#include "base/text.h"

static int check_finding(struct store *store, const struct decision *finding, struct error *err)
{
    const char *severity = finding->severity, *rule = finding->subject;
    if (!text_equal(severity, "violation") && !text_equal(severity, "review") &&
        !text_equal(severity, "deduction"))
        return error_set(err, "'%s' is not a severity; there are violation, review and deduction",
                         severity);
    if (rule[strspn(rule, "abcdefghijklmnopqrstuvwxyz0123456789_")])
        return error_set(err, "the rule '%s' must be one word of a-z, 0-9 and _", rule);
    if (text_equal(rule, "late"))
        return error_set(err, "lateness follows from [deadline] and the time of handing in; "
                              "`cugrade adjust` takes points off by hand");
    if (*finding->problem &&
        !store_exec_positional(store, "rulings_has_problem", "t", finding->problem))
        return error_set(err, "the assignment has no problem '%s'", finding->problem);
    if (store_exec_positional(store, "rulings_stands", "ttt", finding->student_id, finding->problem,
                              rule))
        return error_set(err,
                         "%s already has the finding '%s'; confirm or dismiss that one, or "
                         "name another --rule",
                         finding->student_id, rule);
    return 0;
}

int rulings_raise(struct store *store, const struct decision *finding, struct error *err)
{
    if (check_finding(store, finding, err))
        return -1;
    SCOPED_FREE char *detail = text_from_bytes(finding->reason, strlen(finding->reason));
    struct decision raised = *finding;
    raised.action = "raise";
    raised.detail = detail;
    decision_record(store, &raised);
    return store_check(store, err);
}

static void record_ruling(struct store *store, struct decision ruling, struct query *finding)
{
    ruling.original_id = query_int(finding, "original_id");
    ruling.problem = query_text(finding, "problem");
    ruling.subject = query_text(finding, "rule");
    ruling.detail = query_text(finding, "detail");
    ruling.severity = query_text(finding, "severity");
    if (text_equal(ruling.action, "confirm") && text_equal(ruling.severity, "review"))
        ruling.severity = "violation";
    decision_record(store, &ruling);
}

int rulings_decide(struct store *store, const struct decision *ruling, const char *name,
                   int attempt, struct error *err)
{
    int64_t original_id = 0;
    if (attempt && decision_find_attempt(store, ruling->student_id, attempt, &original_id, err))
        return -1;
    SCOPED_LIST struct list others = {0};
    SCOPED_QUERY struct query *finding =
        store_query_positional(store, "rulings_findings", "tl", ruling->student_id, original_id);
    while (query_next(finding)) {
        if (text_equal(query_text(finding, "name"), name) ||
            (text_equal(query_text(finding, "rule"), name) &&
             query_int(finding, "namesakes") == 1)) {
            record_ruling(store, *ruling, finding);
            return store_check(store, err);
        }
        list_add(&others, query_text(finding, "name"));
    }
    if (store_check(store, err))
        return -1;
    SCOPED_FREE char *names = list_join(&others, ", ");
    return error_set(err, "'%s' names no single finding of %s, who has: %s", name,
                     ruling->student_id, others.count ? names : "none");
}
