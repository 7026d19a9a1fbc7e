#include "score/marks.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/sheet.h"
#include "base/text.h"
#include "score/decision.h"

static const char ID_HEADINGS[] = "student id|sis user id|id number|id|student number";
static const char POINTS_HEADINGS[] = "points|mark|marks|score";

struct layout {
    int id, points, comment, label;
    const char *usual_label;
};

/* Returns the header's row, which a title may precede, or NULL. */
static const struct sheet_row *find_header(const struct sheet *sheet, const char *column,
                                           struct layout *layout, struct error *err)
{
    for (size_t i = 0; i < sheet->count; i++) {
        const struct sheet_row *row = &sheet->rows[i];
        *layout = (struct layout){
            .id = sheet_column(row, ID_HEADINGS),
            .points = sheet_column(row, column ? column : POINTS_HEADINGS),
            .comment = sheet_column(row, "comment|comments|feedback"),
            .label = sheet_column(row, "label"),
            .usual_label = column ? column : "staff",
        };
        if (layout->id >= 0 && (layout->points >= 0 || (layout->comment >= 0 && !column)))
            return row;
    }
    error_write(err, 0, "%s: no row has the headings 'id' and '%s'%s", sheet->path,
                column ? column : "points",
                column ? "" : " or 'comment'; --column names another heading for the points");
    return NULL;
}

/* A comma is a decimal point, unless it could just as well set off thousands. */
static bool read_points(const char *cell, double *points)
{
    *points = NAN;
    if (!*cell)
        return true;
    SCOPED_FREE char *text =
        text_starts(cell, "\u2212") ? xasprintf("-%s", cell + 3) : xstrdup(cell);
    char *comma = strchr(text, ','), *end;
    if (comma && strlen(comma + 1) != 3)
        *comma = '.';
    *points = strtod(text, &end);
    return !*end && fabs(*points) <= 1e6;
}

static int import_row(struct store *store, const struct sheet *sheet, const struct sheet_row *row,
                      const struct layout *layout, struct error *err)
{
    const char *label = sheet_cell(row, layout->label), *points = sheet_cell(row, layout->points);
    struct decision mark = {.action = "mark",
                            .subject = *label ? label : layout->usual_label,
                            .reason = sheet_cell(row, layout->comment)};
    if (!*points && !*mark.reason)
        return 0;
    SCOPED_FREE char *id = decision_find_student(store, sheet_cell(row, layout->id), err);
    if (!id)
        return sheet_error(sheet, row, err, "%s", err->text);
    mark.student_id = id;
    if (!read_points(points, &mark.points))
        return sheet_error(sheet, row, err,
                           "'%s' must be a plain number of points, such as 7.5 or -2", points);
    int line =
        (int)store_exec_positional(store, "marks_first_line", "tti", id, mark.subject, row->line);
    if (line && line != row->line)
        return sheet_error(sheet, row, err, "%s has the mark '%s' on line %d too", id, mark.subject,
                           line);
    if (!store_exec_positional(store, "marks_known", "ttdt", id, mark.subject, mark.points,
                               mark.reason))
        decision_record(store, &mark);
    return 0;
}

/* A comment with an unquoted comma in it would otherwise lose its end without a word. */
static bool overflows(const struct sheet_row *row, const struct sheet_row *header)
{
    for (size_t i = header->cells.count; i < row->cells.count; i++)
        if (*row->cells.items[i])
            return true;
    return false;
}

int marks_import(struct store *store, const char *path, const char *column, struct error *err)
{
    SCOPED_SHEET struct sheet sheet = {0};
    struct layout layout;
    const struct sheet_row *header =
        sheet_read(path, &sheet, err) ? NULL : find_header(&sheet, column, &layout, err);
    if (!header)
        return -1;
    store_exec(store, "marks_start");
    for (const struct sheet_row *row = header + 1; row < sheet.rows + sheet.count; row++) {
        if (overflows(row, header))
            return sheet_error(&sheet, row, err,
                               "the row has more cells than the header; put "
                               "quotes around text that holds a '%c'",
                               sheet.delimiter);
        if (import_row(store, &sheet, row, &layout, err))
            return -1;
    }
    size_t count = store_exec(store, "marks_count");
    printf("Read %zu row%s with %s.\n", count, text_plural(count),
           layout.points < 0 ? "comments alone: no column is headed 'points'" : "marks");
    return store_check(store, err);
}
