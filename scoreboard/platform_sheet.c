#include "scoreboard/platform_sheet.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "scoreboard/platform_layout.h"
#include "scoreboard/splice.h"

struct filling {
    struct store *store;
    const struct export *export;
    const struct sheet *sheet;
    struct layout layout;
    struct splice *splice;
    struct tally *tally;
};

/* Reads 87.5 or 87,5; NAN for anything else. */
static double number_in(const char *cell)
{
    SCOPED_FREE char *text = xstrdup(cell);
    char *end = strchr(text, ',');
    if (end)
        *end = '.';
    double number = strtod(text, &end);
    return *text && !*end ? number : NAN;
}

static char *first_digits(const char *cell)
{
    static const char digits[] = "0123456789";
    cell += strcspn(cell, digits);
    return xasprintf("%.*s", (int)strspn(cell, digits), cell);
}

/* Writes with the decimal sign of the file's own maximum: Moodle reads no other. */
static char *grade_text(const struct layout *layout, double points)
{
    char *text = xasprintf("%.2f", points);
    if (strchr(layout->maximum, ','))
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

static int fill_cell(struct filling *filling, const struct sheet_row *row, struct query *student,
                     struct error *err)
{
    const struct layout *layout = &filling->layout;
    const char *id = query_text(student, "student_id"), *old = sheet_cell(row, layout->grade);
    bool excused = query_int(student, "excused");
    if (overrules(layout, old, student) || (excused && !layout->excused)) {
        tally_add(filling->tally, excused ? FATE_EXCUSED : FATE_KEPT, id);
        return 0;
    }
    if (tally_hold(filling->tally, student))
        return 0;

    double points = query_real(student, "points"), maximum = number_in(layout->maximum);
    if (points > maximum && filling->export->cap) {
        tally_add(filling->tally, FATE_CAPPED, id);
        points = maximum;
    } else if (points > maximum && layout->skips_above_maximum) {
        return sheet_error(filling->sheet, row, err,
                           "%s has %.2f points, and Moodle would skip a grade above %s without a "
                           "word; raise the assignment's maximum, or use --cap or --part rest",
                           id, points, layout->maximum);
    }
    SCOPED_FREE char *text = excused ? xstrdup(layout->excused) : grade_text(layout, points);
    if (*old && strcasecmp(old, text) != 0 && number_in(old) != points)
        tally_add(filling->tally, FATE_REPLACED, id);
    splice_cell(filling->splice, row, layout->grade, text);
    tally_export(filling->tally, student);
    return 0;
}

static int fill_row(struct filling *filling, const struct sheet_row *row, struct error *err)
{
    const struct layout *layout = &filling->layout;
    SCOPED_FREE char *number = first_digits(sheet_cell(row, layout->number));
    SCOPED_QUERY struct query *student =
        store_query(filling->store, "export_find", BIND("platform", filling->export->platform),
                    BIND("number", number), BIND("id_1", sheet_cell(row, layout->ids[0])),
                    BIND("id_2", sheet_cell(row, layout->ids[1])),
                    BIND("id_3", sheet_cell(row, layout->ids[2])));
    if (!query_next(student)) {
        if (*number)
            list_addf(&filling->tally->students[FATE_STRANGER], "%d", row->line);
        return 0;
    }
    const char *id = query_text(student, "student_id");
    if (query_int(student, "matches") > 1)
        return sheet_error(filling->sheet, row, err, "this row fits %s and another student too",
                           id);
    if (query_int(student, "line"))
        return sheet_error(filling->sheet, row, err, "%s has a row already, on line %s", id,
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
    SCOPED_SHEET struct sheet sheet = {0};
    SCOPED_SPLICE struct splice splice = {0};
    struct filling filling = {store, export, &sheet, {0}, &splice, tally};
    struct layout *layout = &filling.layout;
    if (sheet_read(export->gradebook, &sheet, err) ||
        (text_equal(export->platform, "canvas")
             ? layout_of_canvas(&sheet, export->column, layout, err)
             : layout_of_moodle(&sheet, layout, err)) ||
        splice_begin(&splice, &sheet, layout->header, filled, err))
        return -1;
    if (export->cap && isnan(number_in(layout->maximum)))
        return error_set(err, "cannot cap the grades: '%s' states no maximum", sheet.path);
    for (const struct sheet_row *row = layout->header + 1; row < sheet.rows + sheet.count; row++)
        if (fill_row(&filling, row, err))
            return -1;
    splice_finish(&splice);

    SCOPED_QUERY struct query *lost = store_query(store, "export_not_found");
    while (query_next(lost))
        tally_add(tally, FATE_NO_ROW, query_text(lost, "student_id"));
    return store_check(store, err);
}
