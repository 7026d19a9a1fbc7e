#include "scoreboard/term.h"

#include <stdio.h>

#include "course/term.h"
#include "intake/directory.h"
#include "scoreboard/data_files.h"
#include "scoreboard/private.h"
#include "scoreboard/template.h"
#include "store/results.h"

static int copy_grades(struct store *term, const struct term_part *part,
                       const struct results *results, struct error *err)
{
    SCOPED_QUERY struct query *about = store_query(results->store, "term_about");
    query_next(about);
    double out_of = part->out_of ? part->out_of : query_real(about, "points");
    if (query_int(about, "samples"))
        return error_set(err, "'%s' holds the sample class", results->path);
    if (!(out_of > 0))
        return error_set(err, "%s has no base points; say what it is out_of", part->name);
    int64_t position = store_exec(term, "term_add_part", BIND("assignment", part->name),
                                  BIND("weight", part->weight), BIND("out_of", out_of));
    SCOPED_QUERY struct query *row = store_query(results->store, "term_grades");
    while (query_next(row)) {
        SCOPED_FREE char *key = directory_id_key(query_text(row, "student_id"));
        store_exec(term, "term_add_grade", BIND("position", position), BIND("id_key", key),
                   BIND("student_id", query_text(row, "student_id")),
                   BIND("name", query_text(row, "name")),
                   BIND("standing", query_text(row, "standing")),
                   BIND("total", query_real(row, "total")),
                   BIND("free_late_days", query_int(row, "free_late_days")),
                   BIND("late_budget", query_real(row, "late_budget")),
                   BIND("provisional", query_int(row, "provisional")));
    }
    return store_check(results->store, err);
}

static int add_part(struct store *term, const struct term_part *part, struct error *err)
{
    SCOPED_RESULTS struct results results = {0};
    if (results_open(&results, part->results, part->name, RESULTS_EXPORT, err) ||
        copy_grades(term, part, &results, err))
        return section_error(part->section, part->section->line, err, "%s", err->text);
    return 0;
}

static void warn_of_stale_budgets(struct store *store, const struct term *term)
{
    SCOPED_QUERY struct query *row =
        store_query(store, "term_stale_budgets", BIND("late_days", term->late_days));
    while (query_next(row))
        printf("Warning: the late days that %s student(s) had left for %s have changed; run "
               "`cugrade score` on it, and on each assignment after it.\n",
               query_text(row, "students"), query_text(row, "assignment"));
}

static int gather(struct store *store, const struct term *term, struct error *err)
{
    store_exec(store, "term_begin", BIND("title", term->title));
    for (size_t i = 0; i < term->count; i++)
        if (add_part(store, &term->parts[i], err))
            return -1;
    store_exec(store, "term_match_students");
    warn_of_stale_budgets(store, term);
    bool has_weight = store_exec(store, "term_add_up");
    if (store_check(store, err))
        return -1;
    return has_weight
               ? 0
               : error_set(err, "%s: needs an [assignment NAME] with a weight", term->config.path);
}

static void make_csv(struct store *store, struct buffer *csv)
{
    buffer_add_text(csv, DATA_FILES_CSV_START "student_id,name,percent,notes");
    SCOPED_QUERY struct query *part = store_query(store, "term_parts");
    while (query_next(part)) {
        buffer_add_text(csv, ",");
        data_files_add_text(csv, query_text(part, "assignment"));
    }
    SCOPED_QUERY struct query *student = store_query(store, "term_students");
    while (query_next(student)) {
        buffer_add_text(csv, "\r\n");
        data_files_add_text(csv, query_text(student, "student_id"));
        buffer_add_text(csv, ",");
        data_files_add_text(csv, query_text(student, "name"));
        buffer_add_text(csv, ",");
        data_files_add_number(csv, query_real(student, "percent"));
        buffer_add_text(csv, ",");
        data_files_add_text(csv, query_text(student, "notes"));
        SCOPED_QUERY struct query *cell =
            store_query(store, "term_cells", BIND("student_id", query_text(student, "student_id")));
        while (query_next(cell)) {
            buffer_add_text(csv, ",");
            data_files_add_number(csv, query_real(cell, "total"));
        }
    }
    buffer_add_text(csv, "\r\n");
}

int term_write(const char *plan_path, const char *output, struct error *err)
{
    SCOPED_TERM struct term term = {0};
    SCOPED_STORE struct store *store = store_open(":memory:", err);
    SCOPED_TEMPLATE struct template *template = template_load("term.html", err);
    if (!store || !template || term_open(&term, plan_path, err) || term_read_parts(&term, err) ||
        gather(store, &term, err))
        return -1;

    SCOPED_BUFFER struct buffer csv = {0}, page = {0};
    SCOPED_QUERY struct query *class = store_query(store, "term_class");
    query_next(class);
    template_fill(template, store, class, &page, NULL);
    make_csv(store, &csv);
    SCOPED_FREE char *csv_path = path_join(output, "term.csv");
    SCOPED_FREE char *page_path = path_join(output, "index.html");
    if (store_check(store, err) || private_write(csv_path, &csv, err) ||
        private_write(page_path, &page, err))
        return -1;
    printf("Students: %s, of whom %s pending, %s provisional and %s not in every assignment's "
           "results.\nWrote %s and %s\n",
           query_text(class, "students"), query_text(class, "pending"),
           query_text(class, "provisional_count"), query_text(class, "unlisted"), csv_path,
           page_path);
    return 0;
}
