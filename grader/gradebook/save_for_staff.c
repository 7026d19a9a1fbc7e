/* save_for_staff: the derived rows for the staff's pages and for marking. */
#include "gradebook/save.h"

#include <math.h>

#include "score/previews.h"

static double total_of(const struct student_grade *student)
{
    return student->has_total ? account_total(&student->account) : NAN;
}

static void save_preview(struct store *store, const struct preview *preview)
{
    const struct grade *after = preview->after;
    bool is_for_class = text_equal(preview->action, "accept_all");
    for (size_t i = 0; i < after->facts->student_count; i++) {
        const struct student_grade *student = &after->students[i];
        double total = total_of(student), earlier = total_of(&preview->before->students[i]);
        if (is_for_class && (total == earlier || (isnan(total) && isnan(earlier))))
            continue;
        store_exec(store, "save_preview", BIND("student_id", student->facts->id),
                   BIND("action", preview->action), BIND("problem", preview->problem),
                   BIND("rule", preview->rule), BIND("total", total),
                   BIND("attempt", grade_run(after) ? after->counting->facts->number : 0),
                   BIND("moves_field", preview->moves_field));
    }
}

static void save_documents(struct store *store, const struct entrant *entrant)
{
    for (size_t i = 0; i < entrant->document_count; i++)
        for (size_t j = 0; j < entrant->students.count; j++)
            store_exec(store, "save_document", BIND("submission_id", entrant->documents[i]->id),
                       BIND("student_id", entrant->students.items[j]->facts.id));
}

static void save_criterion(struct store *store, const struct criterion *criterion, size_t position)
{
    store_exec(store, "save_criterion", BIND("label", criterion->label), BIND("position", position),
               BIND("most", criterion->most), BIND("start", criterion->start),
               BIND("about", criterion->about));
    for (size_t i = 0; i < criterion->item_count; i++) {
        const struct rubric_item *item = &criterion->items[i];
        store_exec(store, "save_rubric_item", BIND("label", criterion->label), BIND("position", i),
                   BIND("name", item->name), BIND("points", item->points),
                   BIND("text", item->text));
    }
}

void save_for_staff(const struct gradebook *gradebook, struct scored_class *class)
{
    struct store *store = gradebook->results->store;
    struct previews previews = {0};
    previews_make(&class->arena, &class->facts, &class->grades, &previews);
    store_exec(store, "begin_saving_for_staff", BIND("program", gradebook->course->program),
               BIND("course", gradebook->course->root), BIND("results", gradebook->results->path),
               BIND("appeal_days", class->policy.appeal_days));
    for (size_t i = 0; i < class->policy.rubric.count; i++)
        save_criterion(store, &class->policy.rubric.criteria[i], i);
    for (size_t i = 0; i < previews.count; i++)
        save_preview(store, &previews.items[i]);
    for (size_t i = 0; i < class->facts.entrant_count; i++)
        save_documents(store, &class->entrants[i]);
}
