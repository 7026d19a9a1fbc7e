#include "scoreboard/platform_sheet.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/id.h"
#include "base/text.h"
#include "course/amount.h"
#include "scoreboard/feedback.h"
#include "scoreboard/html.h"
#include "scoreboard/platform_layout.h"
#include "scoreboard/splice.h"

struct filling {
    struct store *store;
    const struct export *export;
    struct layout layout;
    int integration_id; /* a column of Canvas's that may hold ids, or -1 */
    double full_base;
    struct splice *splice;
    struct tally *tally;
};

static void filling_free(struct filling *filling)
{
    table_free(&filling->layout.table);
}

/* NAN unless it is a number of points. */
static double number_in(const char *cell)
{
    SCOPED_FREE char *text = text_fold(cell);
    /* Canvas sets off thousands. */
    char *comma = strchr(text, ',');
    if (comma && strchr(comma, '.'))
        memmove(comma, comma + 1, strlen(comma));
    struct amount amount;
    return amount_read(text, &amount) && amount.unit == UNIT_POINTS ? amount.value : NAN;
}

/* Writes with the decimal sign of the file's own maximum: Moodle reads no other. */
static char *grade_text(const struct layout *layout, double points)
{
    char *text = xasprintf("%.2f", points);
    if (strchr(layout->maximum, ',') && !strchr(strchr(layout->maximum, ','), '.'))
        text[strlen(text) - 3] = ',';
    return text;
}

/* Whether the gradebook knows better: of an excuse, or of work that reached staff some other way.
 */
static bool overrules(const struct layout *layout, const char *old, struct query *student)
{
    if (query_int(student, "excused"))
        return false;
    if (layout->excused && !strcasecmp(old, layout->excused))
        return true;
    return *old && text_equal(query_text(student, "status"), "missing") &&
           query_real(student, "points") == 0 && number_in(old) != 0;
}

/* A bonus may pass the column's maximum, but the base points were meant for another scale if they
 * do. Canvas's columns for extra credit are worth 0. */
static int check_scale(const struct filling *filling, double points, struct error *err)
{
    const struct export *export = filling->export;
    const struct table *table = &filling->layout.table;
    double maximum = number_in(filling->layout.maximum);
    bool is_bonus = export->part && text_equal(export->part, "bonus");
    double worth = is_bonus ? points : filling->full_base;
    if (!isnan(export->out_of) || export->cap || !(maximum > 0 && worth > maximum))
        return 0;
    return error_set(
        err,
        "cannot export into '%s' of '%s': it is worth %g, but %s %g. Say what full base "
        "points are worth there, as in --out-of %g, or to make OUT_OF=%g",
        table_cell(table, table->header, ROLE_POINTS), table->sheet.path, maximum,
        is_bonus ? "a bonus here is" : "full base points here are", worth,
        is_bonus ? filling->full_base : maximum, is_bonus ? filling->full_base : maximum);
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

static int fill_cell(struct filling *filling, const struct sheet_row *row, struct query *student,
                     struct error *err)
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

    double points = query_real(student, "points"), maximum = number_in(layout->maximum);
    if (!excused && check_scale(filling, points, err))
        return -1;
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
    if (*old && strcasecmp(old, text) != 0 && number_in(old) != points)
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
    if (fill_cell(filling, row, student, err))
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
    if (export->cap && isnan(number_in(filling.layout.maximum)))
        return error_set(err, "cannot cap the grades: '%s' states no maximum", export->gradebook);
    if (export->comments && !table_has(table, ROLE_COMMENT))
        return error_set(err,
                         "'%s' has no column for comments; turn on the assignment's feedback type "
                         "Feedback comments, and download the worksheet again",
                         export->gradebook);
    SCOPED_FREE char *columns = table_describe(table);
    fputs(columns, stderr);
    SCOPED_QUERY struct query *class = store_query(store, "gradebook_full_base");
    filling.full_base = query_next(class) ? query_real(class, "full_base") : 0;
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
