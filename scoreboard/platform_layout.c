#include "scoreboard/platform_layout.h"

#include <string.h>

#include "base/text.h"

static const struct sheet_row *find_header(const struct sheet *sheet, const char *one,
                                           const char *other)
{
    for (const struct sheet_row *row = sheet->rows; row < sheet->rows + sheet->count; row++)
        if (sheet_column(row, one) >= 0 && sheet_column(row, other) >= 0)
            return row;
    return NULL;
}

static const struct sheet_row *find_points_possible(const struct sheet *sheet)
{
    for (const struct sheet_row *row = sheet->rows; row < sheet->rows + sheet->count; row++)
        if (strcasestr(sheet_cell(row, 0), "Points Possible"))
            return row;
    return NULL;
}

/* Canvas heads an assignment's column "TITLE (NUMBER)". Returns the bracket, or NULL. */
static const char *number_bracket(const char *heading)
{
    const char *bracket = strrchr(heading, '(');
    size_t digits = bracket ? strspn(bracket + 1, "0123456789") : 0;
    return digits && text_equal(bracket + 1 + digits, ")") ? bracket : NULL;
}

static bool is_called(const char *heading, const char *name)
{
    const char *bracket = number_bracket(heading);
    int length = (int)(bracket - heading);
    SCOPED_FREE char *title = xasprintf("%.*s", length - (length && bracket[-1] == ' '), heading);
    SCOPED_FREE char *number = xasprintf("(%s)", name);
    return !strcasecmp(heading, name) || !strcasecmp(title, name) || text_equal(bracket, number);
}

static int choose_assignment(const struct sheet *sheet, const char *name, struct layout *layout,
                             struct error *err)
{
    SCOPED_LIST struct list assignments = {0};
    int matches = 0;
    for (size_t i = 0; i < layout->header->cells.count; i++) {
        const char *heading = layout->header->cells.items[i];
        if (!number_bracket(heading))
            continue;
        list_addf(&assignments, "'%s'", heading);
        if (!name || is_called(heading, name)) {
            layout->grade = (int)i;
            matches++;
        }
    }
    if (matches == 1)
        return 0;
    if (!assignments.count)
        return sheet_error(sheet, layout->header, err,
                           "no column is an assignment's, as 'HW3 (4757)' would be; publish the "
                           "assignment and export the gradebook again");
    SCOPED_FREE char *choices = list_join(&assignments, ", ");
    return sheet_error(sheet, layout->header, err, "name one assignment with --column, among %s",
                       choices);
}

int layout_of_canvas(const struct sheet *sheet, const char *column, struct layout *layout,
                     struct error *err)
{
    const struct sheet_row *header = find_header(sheet, "Student|LastName", "ID");
    if (!header)
        return error_set(err, "'%s' is no Canvas gradebook: it lacks the columns Student and ID",
                         sheet->path);
    const struct sheet_row *points = find_points_possible(sheet);
    *layout = (struct layout){
        .header = header,
        .number = sheet_column(header, "ID"),
        .ids = {sheet_column(header, "SIS User ID"), sheet_column(header, "SIS Login ID"),
                sheet_column(header, "Integration ID")},
        .excused = "EX",
    };
    if (choose_assignment(sheet, column, layout, err))
        return -1;
    layout->maximum = points ? sheet_cell(points, layout->grade) : "";
    return 0;
}

int layout_of_moodle(const struct sheet *sheet, struct layout *layout, struct error *err)
{
    const struct sheet_row *header = find_header(sheet, "Identifier", "Grade");
    if (!header || sheet_column(header, "Last modified (grade)") < 0)
        return error_set(err,
                         "'%s' is no Moodle grading worksheet in English: it needs the columns "
                         "Identifier, Grade and Last modified (grade)",
                         sheet->path);
    if (sheet_column(header, "Scale") >= 0)
        return sheet_error(sheet, header, err,
                           "the assignment is graded on a scale; set its grade type to Point");
    *layout = (struct layout){
        .header = header,
        .number = sheet_column(header, "Identifier"),
        .ids = {sheet_column(header, "ID number"), sheet_column(header, "Username"),
                sheet_column(header, "Email address")},
        .grade = sheet_column(header, "Grade"),
        .maximum = "",
        .skips_above_maximum = true,
    };
    int maximum = sheet_column(header, "Maximum Grade");
    for (const struct sheet_row *row = header + 1;
         row < sheet->rows + sheet->count && !*layout->maximum; row++)
        layout->maximum = sheet_cell(row, maximum);
    return 0;
}
