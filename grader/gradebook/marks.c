#include "gradebook/marks.h"

#include <math.h>

/* Without a sign, 90% is more likely a share of the mark than a rise of the whole grade. */
int marks_read_amount(const char *text, const char *label, double most, struct amount *amount,
                      struct error *err)
{
    *amount = (struct amount){NAN, UNIT_POINTS};
    if (*text && !amount_read(text, amount))
        return error_set(err,
                         "'%s' must be a plain number of points such as 7.5 or -2, a percentage "
                         "such as -10%%, or a factor of at most 2 such as x0.9",
                         text);
    if (amount->unit == UNIT_PERCENT && amount->value > 0 && *text != '+') {
        if (isinf(most))
            return error_set(err,
                             "'%s' of what? Give '%s' a maximum in [marks], or write +%s for that "
                             "share of what the cases earned",
                             text, label, text);
        *amount = (struct amount){most * amount->value / 100, UNIT_POINTS};
    }
    if (amount->unit != UNIT_POINTS && amount->value > (amount->unit == UNIT_FACTOR) &&
        !isinf(most))
        return error_set(err,
                         "%s would raise the whole grade, past the maximum of %g for '%s'; write "
                         "points, or a percentage without a sign",
                         text, most, label);
    if (amount->unit == UNIT_POINTS && amount->value > most)
        return error_set(err, "%s is more than the maximum of %g for '%s'", text, most, label);
    return 0;
}

static char *describe(const struct decision *mark)
{
    struct amount amount = mark->amount;
    if (isnan(amount.value))
        return xstrdup(*mark->comment ? "a comment" : "none");
    SCOPED_FREE char *points =
        amount.unit == UNIT_POINTS ? xasprintf("%g", amount.value) : amount_text(amount);
    return *mark->items ? xasprintf("%s [%s]", points, mark->items) : xstrdup(points);
}

void marks_record(struct store *store, const struct actor *actor, const char *student_id,
                  struct decision mark, bool keeps_points, struct buffer *report)
{
    SCOPED_QUERY struct query *row = store_query(
        store, "standing_mark", BIND("student_id", student_id), BIND("label", mark.subject));
    if (!query_next(row)) {
        if (!isnan(mark.amount.value) || *mark.comment)
            decision_record(store, actor, student_id, &mark);
        return;
    }
    struct decision standing = {
        .action = DECISION_MARK,
        .subject = mark.subject,
        .amount = {query_real(row, "amount"), unit_named(query_text(row, "unit"))},
        .items = query_text(row, "items"),
        .by_items = query_int(row, "by_items"),
        .detail = query_text(row, "detail"),
        .comment = query_text(row, "reason"),
    };
    const char *comment = mark.comment;
    if (keeps_points)
        mark = standing;
    mark.comment = comment;
    SCOPED_FREE char *was = describe(&standing), *now = describe(&mark);
    bool same_comment = text_equal(standing.comment, comment);
    /* To give newer work the same mark is a decision too. */
    if (text_equal(was, now) && same_comment && mark.by_items == standing.by_items &&
        !query_int(row, "is_outdated"))
        return;
    buffer_printf(report, "Replacing the mark '%s' of %s, which %s gave: %s -> %s%s\n",
                  mark.subject, student_id, query_text(row, "decided_by"), was, now,
                  same_comment ? "" : ", with another comment");
    decision_record(store, actor, student_id, &mark);
}

int marks_give(const struct gradebook *gradebook, const struct actor *actor, const char *who,
               const struct mark *mark, struct buffer *report, struct error *err)
{
    struct store *store = gradebook->results->store;
    SCOPED_POLICY struct policy policy = {0};
    SCOPED_LIST struct list ids = {0};
    SCOPED_RUBRIC_SUM struct rubric_sum sum = {0};
    SCOPED_FREE char *points = text_fold(mark->points);
    struct amount amount;
    if (policy_read(&policy, &gradebook->assignment->config, err) ||
        decision_find_students(store, who, &ids, err) ||
        decision_check_length(mark->comment, err) ||
        (*mark->items && rubric_add_up(&policy.rubric, mark->label, mark->items, &sum, err)) ||
        marks_read_amount(points, mark->label, policy_mark_maximum(&policy, mark->label), &amount,
                          err))
        return -1;
    bool by_items = *mark->items && !*points;
    struct decision decision = {.action = DECISION_MARK,
                                .subject = mark->label,
                                .amount =
                                    by_items ? (struct amount){sum.points, UNIT_POINTS} : amount,
                                .items = buffer_text(&sum.names),
                                .by_items = by_items,
                                .detail = buffer_text(&sum.text),
                                .comment = mark->comment};
    for (size_t i = 0; i < ids.count; i++)
        marks_record(store, actor, ids.items[i], decision, false, report);
    return store_check(store, err);
}
