#include "scoreboard/platform_layout.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "course/amount.h"

/* Moodle takes no worksheet without this column. */
static const char GRADED_AT[] =
    "last modified (grade)|上次修改(评分)|最后修改(教师)|最後修改的(得分)|最後修改(老師)";
static const char SCALE[] = "scale|量表|量尺";

static const struct sheet_row *find_points_possible(const struct sheet *sheet)
{
    for (const struct sheet_row *row = sheet->rows; row < sheet->rows + sheet->count; row++)
        if (heading_find(row, "points possible") >= 0)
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

static int choose_assignment(struct table *table, const char *name, struct error *err)
{
    const struct sheet *sheet = &table->sheet;
    SCOPED_LIST struct list assignments = {0};
    int matches = 0;
    for (size_t i = 0; i < table->header->cells.count; i++) {
        const char *heading = table->header->cells.items[i];
        if (!number_bracket(heading))
            continue;
        list_addf(&assignments, "'%s'", heading);
        if (!name || is_called(heading, name)) {
            table->columns[ROLE_POINTS] = (int)i;
            matches++;
        }
    }
    if (matches == 1)
        return 0;
    if (!assignments.count)
        return sheet_error(sheet, table->header, err,
                           "no column is an assignment's, as 'HW3 (4757)' would be; publish the "
                           "assignment and export the gradebook again");
    SCOPED_FREE char *choices = list_join(&assignments, ", ");
    return sheet_error(sheet, table->header, err, "name one assignment with --column, among %s",
                       choices);
}

static int finish_canvas(struct layout *layout, const char *column, struct error *err)
{
    struct table *table = &layout->table;
    if (choose_assignment(table, column, err))
        return -1;
    const struct sheet_row *points = find_points_possible(&table->sheet);
    layout->maximum = points ? table_cell(table, points, ROLE_POINTS) : "";
    layout->excused = "EX";
    return 0;
}

/* In another language than those of the headings here, the user names the columns. */
static int finish_moodle(struct layout *layout, bool is_named, struct error *err)
{
    const struct table *table = &layout->table;
    if (!table_has(table, ROLE_POINTS))
        return sheet_error(&table->sheet, table->header, err,
                           "name the grades' column too, as in --columns points=HEADING");
    if (!is_named && heading_find(table->header, GRADED_AT) < 0)
        return sheet_error(&table->sheet, table->header, err,
                           "Moodle would not take the worksheet without its column 'Last modified "
                           "(grade)'; download it again");
    if (heading_find(table->header, SCALE) >= 0)
        return sheet_error(&table->sheet, table->header, err,
                           "the assignment is graded on a scale; set its grade type to Point");
    for (size_t i = 0; i < table->count && !*layout->maximum; i++)
        layout->maximum = table_cell(table, table->people[i], ROLE_MAXIMUM);
    layout->skips_above_maximum = true;
    layout->can_change = heading_find(table->header, "grade can be changed");
    return 0;
}

int layout_read(struct layout *layout, const struct export *export, struct error *err)
{
    *layout = (struct layout){.maximum = "", .can_change = -1};
    bool is_canvas = text_equal(export->platform, "canvas");
    struct table_request request = {
        .path = export->gradebook,
        .encoding = export->encoding,
        .purpose = is_canvas ? "Canvas gradebook" : "Moodle grading worksheet",
        .columns = export->columns,
        .roles = ROLE(ID) | ROLE(NUMBER) | ROLE(LOGIN) | ROLE(EMAIL) |
                 (is_canvas ? 0 : ROLE(POINTS) | ROLE(MAXIMUM) | ROLE(COMMENT) | ROLE(TIME)),
        .platform = export->platform,
    };
    if (table_read(&layout->table, &request, err))
        return -1;
    return is_canvas ? finish_canvas(layout, export->column, err)
                     : finish_moodle(layout, export->columns, err);
}

bool layout_is_locked(const struct layout *layout, const struct sheet_row *row)
{
    return strcasecmp(sheet_cell(row, layout->can_change), "no") == 0;
}

double layout_points(const char *cell)
{
    SCOPED_FREE char *text = text_fold(cell);
    /* Canvas sets off thousands. */
    char *comma = strchr(text, ',');
    if (comma && strchr(comma, '.'))
        memmove(comma, comma + 1, strlen(comma));
    struct amount amount;
    return amount_read(text, &amount) && amount.unit == UNIT_POINTS ? amount.value : NAN;
}
