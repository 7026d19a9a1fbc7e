/* The marking page. Its one form has the whole rubric and the comments, and saves only what the
 * marker changed. So two may mark one student at once, and clash only over the same criterion or
 * comment. queries/mark.sql compares the versions. */
#include "server/staff.h"

#include "gradebook/comments.h"
#include "gradebook/marks.h"
#include "server/staff_form.h"

static struct staff_page load_form(struct request *request)
{
    const char *id = staff_page_key(request);
    staff_form_load(request, id, NULL);
    store_exec(request->store, "mark_begin");
    return (struct staff_page){"mark.html", .student_id = id, .query = "mark_compare"};
}

int staff_mark_page(struct request *request)
{
    struct staff_page page = load_form(request);
    return staff_form_show(request, &page);
}

static int save_marks(struct request *request, const struct gradebook *gradebook)
{
    SCOPED_BUFFER struct buffer report = {0};
    SCOPED_QUERY struct query *row = store_query(request->store, "mark_to_give");
    while (query_next(row)) {
        struct mark mark = {query_text(row, "label"), query_text(row, "items"),
                            query_text(row, "points"), query_text(row, "words")};
        if (marks_give(gradebook, &(struct actor){.name = request->person.id},
                       query_text(row, "student_id"), &mark, &report, &request->err))
            return -1;
    }
    return 0;
}

static int save_comments(struct request *request)
{
    struct store *store = request->store;
    struct error *err = &request->err;
    const char *id = staff_page_key(request);
    SCOPED_QUERY struct query *row = store_query(store, "mark_comments_to_save");
    while (query_next(row)) {
        struct actor actor = {request->person.id, query_text(row, "text")};
        struct source_line line = {query_text(row, "path"), query_int(row, "line")};
        int64_t earlier = query_int(row, "id");
        if (!line.number)
            return error_set(err, "say which line the comment is on, by its number");
        if (decision_check_length(actor.reason, err) ||
            (earlier ? comments_change(store, &actor, id, earlier, err)
                     : comments_add(store, &actor, id, line, err)))
            return -1;
    }
    return 0;
}

static int save(struct request *request, const struct gradebook *gradebook)
{
    if (store_exec(request->store, "mark_compare"))
        return 1;
    return save_marks(request, gradebook) ? -1 : save_comments(request);
}

static int go_to_next(struct request *request, const char *after)
{
    SCOPED_QUERY struct query *row = store_query(
        request->store, "mark_next", BIND("marker", request->person.id), BIND("after", after));
    if (!query_next(row))
        return reply_redirect(request, "staff/marking.html#done");
    return reply_redirect(request, "staff/mark/%s.html",
                          url_part(request, query_text(row, "student_id")));
}

int staff_mark(struct request *request)
{
    struct staff_page page = load_form(request);
    if (!store_exec(request->store, "forms_is_student"))
        return reply_not_found(request);
    if (staff_form_submit(request, save, page))
        return -1;
    if (request->reply.status)
        return 0;
    if (*request_field(request, "next"))
        return go_to_next(request, page.student_id);
    return reply_redirect(request, "staff/mark/%s.html#decided",
                          url_part(request, page.student_id));
}

int staff_next(struct request *request)
{
    return go_to_next(request, "");
}
