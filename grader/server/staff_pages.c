/* The staff's pages that have forms, but for the marking page, and what all of them load. */
#include "server/staff.h"

#include "base/text.h"
#include "server/staff_form.h"

static const struct staff_page CLASS_PAGES[] = {
    {"staff.html", .name = "index.html"},
    {"staff-matters.html", .name = "matters.html"},
    {"staff-marking.html", .name = "marking.html"},
};

int staff_class_page(struct request *request)
{
    for (const struct staff_page *page = CLASS_PAGES; page < CLASS_PAGES + COUNT(CLASS_PAGES);
         page++)
        if (text_equal(page->name, request_field(request, "path"))) {
            staff_form_load(request, "", NULL);
            return staff_form_show(request, page);
        }
    return staff_report(request);
}

int staff_student_page(struct request *request)
{
    const char *id = staff_page_key(request);
    staff_form_load(request, id, NULL);
    return staff_form_show(request, &(struct staff_page){"student.html", .student_id = id});
}

static int reply_asset(struct request *request, const char *template, enum content content)
{
    if (reply_page(request, template, "forms_no_columns"))
        return -1;
    request->reply.content = content;
    return 0;
}

int staff_style(struct request *request)
{
    return reply_asset(request, "staff-styles.html", CONTENT_STYLE);
}

int staff_script(struct request *request)
{
    return reply_asset(request, "staff-scripts.html", CONTENT_SCRIPT);
}
