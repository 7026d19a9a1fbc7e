#include "scoreboard/feedback.h"

#include <math.h>

int feedback_open(struct feedback *feedback, struct store *store, bool insist, const char *also,
                  struct error *err)
{
    *feedback = (struct feedback){store, .template = template_load("feedback.html", err)};
    if (!feedback->template)
        return -1;
    feedback->student_count = store_exec(store, "snapshot_begin");
    store_exec(store, "snapshot_words");
    for (int64_t student = 1; student <= feedback->student_count; student++)
        store_exec(store, "snapshot_student", BIND("student", student), BIND("all_cases", 0));
    store_exec(store, "export_prepare", BIND("insist", insist), BIND("part", "total"),
               BIND("out_of", (double)NAN));
    store_exec(store, also);
    store_exec(store, "snapshot_end");
    case_list_load(store, &feedback->cases);
    return store_check(store, err);
}

bool feedback_is_held(struct feedback *feedback, struct query *student)
{
    if (!query_int(student, "excused"))
        return tally_hold(&feedback->tally, student);
    tally_add(&feedback->tally, FATE_EXCUSED, query_text(student, "student_id"));
    return true;
}

void feedback_add_page(struct feedback *feedback, int64_t student, struct buffer *page)
{
    failures_group(feedback->store, &feedback->cases, student);
    SCOPED_QUERY struct query *row =
        store_query(feedback->store, "feedback_student", BIND("student", student));
    if (query_next(row))
        template_fill(feedback->template, feedback->store, row, page, NULL);
}

void feedback_add_text(struct store *store, int64_t student, struct buffer *text)
{
    SCOPED_QUERY struct query *row =
        store_query(store, "export_explanation", BIND("student", student));
    if (query_next(row))
        buffer_add_text(text, query_text(row, "text"));
}

bool feedback_any_unfinished(const struct feedback *feedback)
{
    const struct list *students = feedback->tally.students;
    return students[FATE_PROVISIONAL].count || students[FATE_PENDING].count;
}

void feedback_close(struct feedback *feedback)
{
    template_free(&feedback->template);
    case_list_free(&feedback->cases);
    tally_free(&feedback->tally);
}
