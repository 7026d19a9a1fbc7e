#include "gradebook/differences.h"

#include <math.h>

#include "base/text.h"

void differences_start(struct store *store)
{
    store_exec(store, "differences_start");
}

static void describe_student(struct store *store, struct query *student, struct buffer *report)
{
    const char *id = query_text(student, "student_id");
    buffer_printf(report, "%s %s: %s -> %s", id, query_text(student, "name"),
                  query_text(student, "was"), query_text(student, "now"));
    if (fabs(query_real(student, "gain")) > 0)
        buffer_printf(report, " (%+.2f)", query_real(student, "gain"));
    buffer_add_text(report, "\n");
    SCOPED_QUERY struct query *detail =
        store_query(store, "differences_details", BIND("student_id", id));
    while (query_next(detail))
        buffer_printf(report, "    %s: %s -> %s\n", query_text(detail, "subject"),
                      query_text(detail, "was"), query_text(detail, "now"));
}

bool differences_describe(struct store *store, struct buffer *report)
{
    size_t listed = 0, higher = 0, lower = 0, moved = 0;
    SCOPED_QUERY struct query *student = store_query(store, "differences_students");
    while (query_next(student)) {
        if (!query_int(student, "worth_listing")) {
            moved++;
            continue;
        }
        listed++;
        higher += query_real(student, "gain") > 0;
        lower += query_real(student, "gain") < 0;
        describe_student(store, student, report);
    }
    if (!listed && !moved)
        buffer_add_text(report, "No grade changes.\n");
    else
        buffer_printf(report, "Totals: %zu higher, %zu lower.\n", higher, lower);
    if (moved)
        buffer_printf(report, "Only the overall rank changes for %zu more student%s.\n", moved,
                      text_plural(moved));
    return listed;
}
