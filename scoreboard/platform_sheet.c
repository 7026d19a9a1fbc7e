#include "scoreboard/platform_sheet.h"

#include <stdio.h>
#include <string.h>

#include "base/id.h"
#include "base/moment.h"
#include "base/text.h"
#include "scoreboard/feedback.h"
#include "scoreboard/html.h"
#include "scoreboard/platform_layout.h"
#include "scoreboard/splice.h"

struct filling {
    struct store *store;
    const struct export *export;
    struct layout layout;
    int integration_id; /* a column of Canvas's that may hold ids, or -1 */
    struct splice *splice;
    struct tally *tally;
};

static void filling_free(struct filling *filling)
{
    table_free(&filling->layout.table);
}

/* Writes with the decimal sign of the file's own maximum: Moodle reads no other. */
static char *grade_text(const struct layout *layout, double points)
{
    char *text = xasprintf("%.2f", points);
    if (strchr(layout->maximum, ',') && !strchr(strchr(layout->maximum, ','), '.'))
        text[strlen(text) - 3] = ',';
    return text;
}

/* Whether the gradebook knows better: of an excuse, or of work that staff got another way. */
static bool overrules(const struct layout *layout, const char *old, struct query *student)
{
    if (query_int(student, "excused"))
        return false;
    if (layout->excused && !strcasecmp(old, layout->excused))
        return true;
    return *old && text_equal(query_text(student, "status"), "missing") &&
           query_real(student, "points") == 0 && layout_points(old) != 0;
}

/* Whether Moodle's worksheet tells of an upload that is newer than the results: they have none of
 * the student's, or an earlier worksheet had an earlier time. Once this worksheet is a roster too,
 * it is for the gradebook to hold the grade back. */
static bool has_unseen_upload(const struct filling *filling, const struct sheet_row *row,
                              const char *number, struct query *student)
{
    const char *cell = table_cell(&filling->layout.table, row, ROLE_TIME);
    if (!strpbrk(cell, "0123456789"))
        return false;
    SCOPED_QUERY struct query *known =
        store_query(filling->store, "export_known_time", BIND("number", number));
    if (!query_next(known))
        return text_equal(query_text(student, "status"), "missing");
    int64_t time;
    struct error ignored;
    return moment_parse(cell, query_text(known, "zone"), &time, &ignored) == 0 &&
           time > query_int(known, "submitted_at");
}

/* Moodle reads a comment as HTML. What staff wrote stays, around ours from an earlier export too,
 * whether or not that has kept its tags. */
static char *comment_text(struct store *store, const char *old, struct query *student)
{
    static const char OPENING[] = "Automatic feedback:", CLOSING[] = "End of automatic feedback.";
    const char *start = strstr(old, OPENING), *end = start ? strstr(start, CLOSING) : NULL;
    SCOPED_FREE char *before =
        xasprintf("%.*s", (int)(end ? (size_t)(start - old) : strlen(old)), old);
    const char *after = end ? end + strlen(CLOSING) : "";
    SCOPED_BUFFER struct buffer text = {0}, comment = {0};
    feedback_add_text(store, query_int(student, "student"), &text);
    buffer_printf(&comment, "%s%s%s\n", before, text_ends(before, "<pre>") ? "" : "<pre>", OPENING);
    html_escape(&comment, buffer_text(&text));
    buffer_printf(&comment, "%s%s%s", CLOSING, text_starts(after, "</pre>") ? "" : "</pre>", after);
    return buffer_take(&comment);
}

static void write_cells(struct filling *filling, const struct sheet_row *row, struct query *student,
                        const char *grade)
{
    const struct table *table = &filling->layout.table;
    int grade_column = table->columns[ROLE_POINTS], comment_column = table->columns[ROLE_COMMENT];
    SCOPED_FREE char *comment =
        filling->export->comments
            ? comment_text(filling->store, table_cell(table, row, ROLE_COMMENT), student)
            : NULL;
    if (comment && comment_column < grade_column)
        splice_cell(filling->splice, row, comment_column, comment);
    splice_cell(filling->splice, row, grade_column, grade);
    if (comment && comment_column > grade_column)
        splice_cell(filling->splice, row, comment_column, comment);
}

static int fill_cell(struct filling *filling, const struct sheet_row *row, const char *number,
                     struct query *student, struct error *err)
{
    const struct layout *layout = &filling->layout;
    const struct table *table = &layout->table;
    const char *id = query_text(student, "student_id"), *old = table_cell(table, row, ROLE_POINTS);
    bool excused = query_int(student, "excused");
    if (overrules(layout, old, student) || (excused && !layout->excused)) {
        tally_add(filling->tally, excused ? FATE_EXCUSED : FATE_KEPT, id);
        return 0;
    }
    if (tally_hold(filling->tally, student))
        return 0;
    bool is_locked = layout_is_locked(layout, row);
    if (is_locked || has_unseen_upload(filling, row, number, student)) {
        tally_add(filling->tally, is_locked ? FATE_LOCKED : FATE_UNSEEN, id);
        return 0;
    }

    double points = query_real(student, "points"), maximum = layout_points(layout->maximum);
    if (points > maximum && filling->export->cap) {
        tally_add(filling->tally, FATE_CAPPED, id);
        points = maximum;
    } else if (points > maximum && layout->skips_above_maximum) {
        return sheet_error(
            &table->sheet, row, err,
            "%s has %.2f points, and Moodle would skip a grade above %s without a "
            "word; raise the assignment's maximum, or use --cap, --out-of or --part rest",
            id, points, layout->maximum);
    }
    SCOPED_FREE char *text = excused ? xstrdup(layout->excused) : grade_text(layout, points);
    if (*old && strcasecmp(old, text) != 0 && layout_points(old) != points)
        tally_add(filling->tally, FATE_REPLACED, id);
    write_cells(filling, row, student, text);
    tally_export(filling->tally, student);
    return 0;
}

static int fill_row(struct filling *filling, const struct sheet_row *row, struct error *err)
{
    const struct table *table = &filling->layout.table;
    SCOPED_FREE char *number = table_number(table, row, err);
    if (!number || table_check_width(table, row, err))
        return -1;
    const char *other = table_has(table, ROLE_EMAIL) ? table_cell(table, row, ROLE_EMAIL)
                                                     : sheet_cell(row, filling->integration_id);
    SCOPED_FREE char *id_1 = id_from_cell(table_cell(table, row, ROLE_ID));
    SCOPED_FREE char *id_2 = id_from_cell(table_cell(table, row, ROLE_LOGIN));
    SCOPED_FREE char *id_3 = id_from_cell(other);
    SCOPED_QUERY struct query *student = store_query(
        filling->store, "export_find", BIND("platform", filling->export->platform),
        BIND("number", number), BIND("id_1", id_1), BIND("id_2", id_2), BIND("id_3", id_3));
    if (!query_next(student)) {
        if (*number)
            list_addf(&filling->tally->students[FATE_STRANGER], "%d", row->line);
        return 0;
    }
    const char *id = query_text(student, "student_id");
    if (query_int(student, "matches") > 1)
        return sheet_error(&table->sheet, row, err, "this row fits %s and another student too", id);
    if (query_int(student, "line"))
        return sheet_error(&table->sheet, row, err, "%s has a row already, on line %s", id,
                           query_text(student, "line"));
    if (fill_cell(filling, row, number, student, err))
        return -1;
    store_exec(filling->store, "export_found", BIND("student", query_int(student, "student")),
               BIND("line", row->line));
    return 0;
}

int platform_sheet_fill(struct store *store, const struct export *export, struct buffer *filled,
                        struct tally *tally, struct error *err)
{
    struct splice splice = {0};
    SCOPED(filling_free)
    struct filling filling = {store, export, .splice = &splice, .tally = tally};
    const struct table *table = &filling.layout.table;
    if (layout_read(&filling.layout, export, err))
        return -1;
    if (export->comments && !table_has(table, ROLE_COMMENT))
        return error_set(err,
                         "'%s' has no column for comments; turn on the assignment's feedback type "
                         "Feedback comments, and download the worksheet again",
                         export->gradebook);
    SCOPED_FREE char *columns = table_describe(table);
    fputs(columns, stderr);
    if (layout_check_scale(&filling.layout, export, store, err))
        return -1;
    store_exec(store, "export_prepare_times");
    filling.integration_id = heading_find(table->header, "integration id");

    splice_begin(&splice, &table->sheet, table->header, filled);
    for (size_t i = 0; i < table->count; i++)
        if (fill_row(&filling, table->people[i], err))
            return -1;
    splice_finish(&splice);

    SCOPED_QUERY struct query *lost = store_query(store, "export_not_found");
    while (query_next(lost))
        tally_add(tally, FATE_NO_ROW, query_text(lost, "student_id"));
    return store_check(store, err);
}
