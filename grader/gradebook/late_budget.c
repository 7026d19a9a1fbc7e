#include "gradebook/late_budget.h"

#include "base/files.h"
#include "course/term.h"

static int take_spent(const struct term_part *part, struct people *people, struct error *err)
{
    SCOPED_RESULTS struct results results = {0};
    if (!results_exist(part->results)) {
        people_note(people, NOTE_WARNING, "",
                    "%s has no results in '%s', so any late days that it used are free again here",
                    part->name, part->results);
        return 0;
    }
    if (results_open(&results, part->results, part->name, RESULTS_READ, err))
        return error_set(err, "cannot tell how many late days %s has used: %s", part->name,
                         err->text);
    SCOPED_QUERY struct query *row = store_query(results.store, "late_days_spent");
    while (query_next(row)) {
        struct student *student = people_named(people, query_text(row, "student_id"));
        int *left = student ? &student->facts.free_late_days : NULL;
        int spent = (int)query_int(row, "free_late_days");
        if (left)
            *left = spent < *left ? *left - spent : 0;
    }
    return store_check(results.store, err);
}

int late_budget_apply(const struct gradebook *gradebook, struct people *people, struct error *err)
{
    SCOPED_FREE char *path = path_join(gradebook->course->root, "term.ini");
    SCOPED_TERM struct term term = {0};
    if (!file_exists(path))
        return 0;
    if (term_open(&term, path, err) || (term.late_days && term_read_parts(&term, err)))
        return -1;
    size_t position = 0;
    while (position < term.count &&
           !text_equal(term.parts[position].name, gradebook->assignment->name))
        position++;
    if (position == term.count) {
        if (term.late_days && config_section(&gradebook->assignment->config, "deadline"))
            people_note(people, NOTE_WARNING, "",
                        "%s has late_days but no [assignment %s], so no late day is free here",
                        path, gradebook->assignment->name);
        return 0;
    }
    for (size_t i = 0; i < people->students.count; i++)
        people->students.items[i]->facts.free_late_days = (int)term.late_days;
    for (size_t i = 0; i < position; i++)
        if (take_spent(&term.parts[i], people, err))
            return -1;
    return 0;
}
