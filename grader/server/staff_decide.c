/* staff_decide: a form's `action` names one of the gradebook's functions, as a command does. Its
 * other fields are `student`, `subject`, `amount` and `reason`. */
#include "server/staff.h"

#include "base/text.h"
#include "gradebook/adjustments.h"
#include "gradebook/amendments.h"
#include "gradebook/appeals.h"
#include "gradebook/extensions.h"
#include "gradebook/proposals.h"
#include "gradebook/release.h"
#include "gradebook/rulings.h"
#include "gradebook/shares.h"
#include "server/staff_form.h"

struct form {
    const struct request *request;
    const struct gradebook *gradebook;
    struct store *store;
    struct actor actor;
    enum decision_action action;
    const char *student_id, *subject, *amount;
};

static int adjust(const struct form *form, struct error *err)
{
    if (form->action == DECISION_UNADJUST)
        return adjustments_undo(form->store, &form->actor, form->student_id, err);
    struct amount amount;
    if (!amount_read(form->amount, &amount))
        return error_set(err,
                         "'%s' must be points such as 2.5 or -1, a percentage such as -10%%, or a "
                         "factor of at most 2 such as x0.9",
                         form->amount);
    return adjustments_add(form->store, &form->actor, form->student_id, amount, err);
}

static int extend(const struct form *form, struct error *err)
{
    return form->action == DECISION_UNEXTEND
               ? extensions_undo(form->store, &form->actor, form->student_id, err)
               : extensions_grant(form->gradebook, &form->actor, form->student_id, form->amount,
                                  err);
}

static int excuse(const struct form *form, struct error *err)
{
    return adjustments_excuse(form->store, &form->actor, form->student_id,
                              form->action == DECISION_EXCUSE, err);
}

static int count_as_missing(const struct form *form, struct error *err)
{
    return adjustments_missing(form->store, &form->actor, form->student_id, true, err);
}

static int withdraw(const struct form *form, struct error *err)
{
    int attempt = (int)strtol(form->subject, NULL, 10);
    return amend_withdraw(form->store,
                          &(struct amendment){&form->actor, form->student_id, attempt, false}, err);
}

static int raise_finding(const struct form *form, struct error *err)
{
    return rulings_raise(form->store, &form->actor, form->student_id, form->subject, "staff",
                         form->amount, err);
}

static int rule(const struct form *form, struct error *err)
{
    return rulings_decide(form->store, &form->actor, form->student_id, form->action, form->subject,
                          0, err);
}

static int answer(const struct form *form, struct error *err)
{
    if (*form->amount && adjust(form, err))
        return -1;
    return appeals_answer(form->store, &form->actor, form->student_id, err);
}

static int settle(const struct form *form, struct error *err)
{
    SCOPED_LIST struct list students = {0};
    if (*form->student_id)
        list_add(&students, form->student_id);
    return proposals_settle(form->gradebook, &form->actor, &students,
                            form->action == DECISION_ACCEPT, err);
}

static int release(const struct form *form, struct error *err)
{
    return release_grades(form->gradebook, &form->actor, err);
}

static int share(const struct form *form, struct error *err)
{
    SCOPED_LIST struct list markers = {0};
    SCOPED_QUERY struct query *row = store_query(form->store, "forms_markers");
    while (query_next(row))
        list_add(&markers, query_text(row, "id"));
    return shares_deal(form->store, &form->actor, &markers,
                       *request_field(form->request, "afresh") != '\0', err);
}

static const struct handler {
    int (*decide)(const struct form *form, struct error *err);
    bool may_be_for_class; /* and needs no reason */
    const char *news;      /* as for staff_form_load */
} HANDLERS[] = {
    [DECISION_ADJUST] = {.decide = adjust},
    [DECISION_UNADJUST] = {.decide = adjust},
    [DECISION_EXTEND] = {.decide = extend},
    [DECISION_UNEXTEND] = {.decide = extend},
    [DECISION_EXCUSE] = {.decide = excuse},
    [DECISION_UNEXCUSE] = {.decide = excuse},
    [DECISION_MISSING] = {.decide = count_as_missing},
    [DECISION_WITHDRAW] = {.decide = withdraw},
    [DECISION_RAISE] = {.decide = raise_finding},
    [DECISION_CONFIRM] = {.decide = rule},
    [DECISION_DISMISS] = {.decide = rule},
    [DECISION_ANSWER] = {.decide = answer},
    [DECISION_ACCEPT] = {settle, .may_be_for_class = true},
    [DECISION_DISCARD] = {settle, .may_be_for_class = true},
    [DECISION_RELEASE] = {release, .may_be_for_class = true},
    [DECISION_SHARE] = {share, .may_be_for_class = true, .news = "share"},
};

static enum decision_action action_of(const struct request *request)
{
    enum decision_action action = action_named(request_field(request, "action"));
    return action < COUNT(HANDLERS) && HANDLERS[action].decide ? action : DECISION_UNKNOWN;
}

static int decide(struct request *request, const struct gradebook *gradebook)
{
    struct store *store = request->store;
    struct error *err = &request->err;
    if (store_exec(store, "forms_has_news"))
        return 1;
    SCOPED_FREE char *reason = text_trim(request_field(request, "reason"));
    SCOPED_FREE char *amount = text_fold(request_field(request, "amount"));
    struct form form = {request,
                        gradebook,
                        store,
                        {request->person.id, reason},
                        action_of(request),
                        request_field(request, "student"),
                        request_field(request, "subject"),
                        amount};
    const struct handler *handler = &HANDLERS[form.action];
    if (handler->may_be_for_class)
        return handler->decide(&form, err);
    if (!*reason)
        return error_set(err, "say why; the student will read it");
    if (decision_check_length(reason, err))
        return -1;
    SCOPED_LIST struct list ids = {0};
    SCOPED_QUERY struct query *row = store_query(store, "forms_recipients");
    while (query_next(row))
        list_add(&ids, query_text(row, "id"));
    if (!ids.count)
        return error_set(err, "no student in these results has the id '%s'", form.student_id);
    for (size_t i = 0; i < ids.count; i++) {
        form.student_id = ids.items[i];
        if (handler->decide(&form, err))
            return -1;
    }
    return 0;
}

int staff_decide(struct request *request)
{
    enum decision_action action = action_of(request);
    if (!action)
        return reply_refuse(request, HTTP_BAD_REQUEST, "The form does not say what to decide.");
    const char *id = request_field(request, "student"), *from = request_field(request, "from");
    if (!text_equal(from, "matters.html") && !text_equal(from, "marking.html"))
        from = *id ? arena_printf(&request->arena, "students/%s.html", url_part(request, id))
                   : "matters.html";
    staff_form_load(request, id, HANDLERS[action].news);
    if (staff_form_submit(request, decide, (struct staff_page){"staff-refused.html", .name = from}))
        return -1;
    return request->reply.status ? 0 : reply_redirect(request, "staff/%s#decided", from);
}
