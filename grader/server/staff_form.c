#include "server/staff_form.h"

#include <string.h>

#include "base/text.h"
#include "scoreboard/scoreboard.h"
#include "scoreboard/template.h"

const char *staff_page_key(struct request *request)
{
    const char *page = request_field(request, "page");
    int length = text_ends(page, ".html") ? (int)(strlen(page) - strlen(".html")) : 0;
    return arena_printf(&request->arena, "%.*s", length, page);
}

void staff_form_load(struct request *request, const char *student_id, const char *actions)
{
    struct store *store = request->store;
    store_exec(store, "forms_begin", BIND("student_id", student_id), BIND("actions", actions),
               BIND("seen", request_field(request, "seen")));
    for (size_t i = 0; i < request->field_count; i++) {
        const struct buffer *raw = &request->fields[i].value;
        SCOPED_FREE char *text = text_from_bytes(buffer_text(raw), raw->length);
        SCOPED_FREE char *value = text_trim(text);
        store_exec(store, "forms_add_field", BIND("name", request->fields[i].name),
                   BIND("value", value));
    }
    const struct site *site = request->site;
    for (size_t i = 0; i < site->staff_count; i++)
        store_exec(store, "forms_add_staff", BIND("id", site->staff[i].id),
                   BIND("name", site->staff[i].name));
}

/* NULL if the class has no such student. */
static struct query *outermost_row(struct request *request, const struct staff_page *page)
{
    struct store *store = request->store;
    if (!page->student_id)
        return store_query(store, "staff_class", BIND("key", ""), BIND("plotted", false));
    int64_t student = store_exec(store, "forms_student_number", BIND("id", page->student_id));
    if (!student)
        return NULL;
    store_exec(store, "snapshot_student", BIND("student", student), BIND("all_cases", 0));
    return store_query(store, "report_student", BIND("student", student));
}

static bool fill(struct request *request, const struct staff_page *page, struct template *template,
                 struct buffer *text)
{
    const struct person *person = &request->person;
    store_exec(request->store, "forms_set_viewer", BIND("id", person->id),
               BIND("name", person->name), BIND("form_key", request->form_key),
               BIND("home", request->base), BIND("here", page->name),
               BIND("is_refused", page->is_refused), BIND("trouble", page->trouble));
    if (page->query)
        store_exec(request->store, page->query);
    SCOPED_QUERY struct query *row = outermost_row(request, page);
    if (!row || !query_next(row))
        return false;
    template_fill(template, request->store, row, text, NULL);
    return true;
}

int staff_form_show(struct request *request, const struct staff_page *page)
{
    struct store *store = request->store;
    SCOPED_TEMPLATE struct template *template = template_load(page->template, &request->err);
    if (!template)
        return -1;
    SCOPED_BUFFER struct buffer text = {0};
    store_exec(store, "snapshot_begin");
    store_exec(store, "snapshot_words");
    store_exec(store, "snapshot_for_staff");
    bool exists = fill(request, page, template, &text);
    store_exec(store, "snapshot_end");
    if (store_check(store, &request->err))
        return -1;
    return exists ? reply_bytes(request, CONTENT_PAGE, &text) : reply_not_found(request);
}

static int refuse(struct request *request, struct staff_page page, bool is_stale)
{
    page.is_refused = true;
    if (!is_stale)
        page.trouble = arena_take(&request->arena,
                                  text_from_bytes(request->err.text, strlen(request->err.text)));
    if (staff_form_show(request, &page))
        return -1;
    if (request->reply.status == HTTP_OK)
        request->reply.status = is_stale ? HTTP_CONFLICT : HTTP_BAD_REQUEST;
    return 0;
}

int staff_form_submit(struct request *request, staff_decider decide, struct staff_page refusal)
{
    struct store *store = request->store;
    struct error *err = &request->err;
    struct gradebook gradebook;
    /* A mistake in the course's files must not cost what was typed either. */
    if (request_gradebook(request, &gradebook))
        return refuse(request, refusal, false);
    store_begin(store);
    int outcome = decide(request, &gradebook);
    if (store_finish(store, outcome ? outcome : gradebook_update(&gradebook, err), err))
        return refuse(request, refusal, outcome > 0);
    if (scoreboard_write(gradebook.results, err))
        return error_set(err, "the change is made, but the reports are not up to date: %s",
                         err->text);
    return 0;
}
