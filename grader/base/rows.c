#include "base/rows.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/id.h"
#include "base/text.h"

static const char DIGITS[] = "0123456789";

/* What stands at the foot of a table. The second kind could also be somebody's login. */
static const char TOTALS[] =
    "total|totals|grand total|subtotal|total students|average|class average|"
    "median|合计|总计|小计|共计|共|总分|总人数|人数|平均|平均分|平均值|合計|總計";
static const char SHORT_TOTALS[] = "sum|mean|avg|count";

/* The column that says whose the row is, or -1. */
static int id_column(const struct table *table, const struct sheet_row *row)
{
    for (int role = 0; role < ROLE_COUNT; role++)
        if (ROLES_OF_IDS & 1U << role && *table_cell(table, row, role))
            return table->columns[role];
    return -1;
}

static const char *id_cell(const struct table *table, const struct sheet_row *row)
{
    return sheet_cell(row, id_column(table, row));
}

/* Such as "Total", "Total: 31" or "共31人", but not the login total7. */
static bool says_total(const char *cell, const char *words)
{
    SCOPED_FREE char *word = text_fold(cell);
    char *digit = strpbrk(word, DIGITS);
    if (digit && digit > word && !(isascii(digit[-1]) && isalpha((unsigned char)digit[-1])))
        *digit = '\0';
    return heading_rank(word, words) >= 0;
}

/* The word may stand in another cell if the id's is empty, or holds the count. */
static bool is_total(const struct table *table, const struct sheet_row *row)
{
    const char *id = id_cell(table, row), *name = table_cell(table, row, ROLE_NAME);
    bool is_named = (*name && !strpbrk(name, DIGITS)) || *table_cell(table, row, ROLE_LAST_NAME);
    if (says_total(id, TOTALS) || (!is_named && says_total(id, SHORT_TOTALS)))
        return true;
    const char *first = "";
    for (size_t i = 0; !*first; i++)
        first = row->cells.items[i];
    return says_total(first, TOTALS) || (!*id && says_total(first, SHORT_TOTALS));
}

static bool is_comment(const struct sheet_row *row)
{
    struct error ignored;
    const char *first = sheet_cell(row, 0);
    return *first == '#' && id_check(first, &ignored) == 0;
}

/* A team may be called #1, a mark Total, and a comment may start with #pragma. */
static bool starts_with_free_text(const struct table *table, const struct sheet_row *row)
{
    const int *columns = table->columns;
    return *id_cell(table, row) && *sheet_cell(row, 0) &&
           (columns[ROLE_LABEL] == 0 || columns[ROLE_COMMENT] == 0 ||
            (columns[ROLE_TEAM] == 0 && !is_total(table, row) &&
             !text_starts(sheet_cell(row, 0), "# ")));
}

/* Canvas has rows for the points possible and for the way grades are posted, and a test student. */
static bool is_canvas_own(const struct table *table, const struct sheet_row *row)
{
    return text_equal(table->form->platform, "canvas") && table->form->sign &&
           (!*id_cell(table, row) ||
            text_equal(table_cell(table, row, ROLE_NAME), "Student, Test") ||
            (text_equal(table_cell(table, row, ROLE_LAST_NAME), "Student") &&
             text_equal(table_cell(table, row, ROLE_FIRST_NAME), "Test")));
}

/* Lists that were pasted together repeat their header, perhaps without its last columns. */
static bool repeats_header(const struct table *table, const struct sheet_row *row)
{
    for (int column = 0; (size_t)column < row->cells.count; column++) {
        const char *cell = sheet_cell(row, column), *heading = sheet_cell(table->header, column);
        if ((*cell || column < 2) && strcasecmp(cell, heading) != 0 &&
            heading_rank(cell, heading) < 0)
            return false;
    }
    return true;
}

/* Whether it has a heading for the ids, and one of the header's beside it. */
static bool is_another_header(const struct table *table, const struct sheet_row *row)
{
    int ids = heading_find(row, role_headings(table->form, ROLE_ID));
    if (ids < 0)
        ids = heading_find(row, id_cell(table, table->header));
    for (int column = 0; ids >= 0 && (size_t)column < row->cells.count; column++)
        if (column != ids && heading_find(table->header, sheet_cell(row, column)) >= 0)
            return true;
    return false;
}

/* Whether the line has, after so many delimiters, an id that is built like the given one. Prose has
 * a space after its commas. */
static bool has_id_like(const char *line, char delimiter, int delimiters, const char *id)
{
    for (; delimiters > 0; delimiters--) {
        if (!(line = strchr(line, delimiter)))
            return false;
        line++;
    }
    line += strspn(line, " ");
    size_t length = strcspn(line, (char[]){delimiter, ' ', '\0'});
    if (!length || line[length] == ' ' || delimiters < 0)
        return false;
    if (strpbrk(id, DIGITS))
        return length == strlen(id) && strcspn(line, DIGITS) < length;
    return line[length] && line[length + 1] != ' ' && isalpha((unsigned char)*line);
}

/* Two stray quotation marks make one cell of all that lies between them, and that is good CSV. */
static bool swallows_row(const struct table *table, const struct sheet_row *row, int column)
{
    const char *cell = sheet_cell(row, column);
    int ids = id_column(table, row);
    if (table->form->title || ids < 0 || !strchr(cell, '\n'))
        return false;
    SCOPED_LIST struct list lines = {0};
    list_split(&lines, cell, "\n");
    for (size_t i = 0; i < lines.count; i++)
        if (strchr(lines.items[i], table->sheet.delimiter) &&
            has_id_like(lines.items[i], table->sheet.delimiter, i ? ids : ids - column,
                        sheet_cell(row, ids)))
            return true;
    return false;
}

static int check(const struct table *table, const struct sheet_row *row, struct error *err)
{
    if (is_another_header(table, row))
        return sheet_error(&table->sheet, row, err,
                           "this is a second header, with other columns than on line %d; give all "
                           "rows the same columns",
                           table->header->line);
    for (int column = 0; (size_t)column < row->cells.count; column++)
        if (swallows_row(table, row, column))
            return sheet_error(&table->sheet, row, err,
                               "the quotation mark under '%s' runs on into what looks like another "
                               "student's row; close it, and double any within the cell",
                               sheet_cell(table->header, column));
    return 0;
}

int rows_sort_out(struct table *table, struct error *err)
{
    const struct sheet_row *end = table->sheet.rows + table->sheet.count;
    for (const struct sheet_row *row = table->header + 1; row < end; row++) {
        if (repeats_header(table, row) || is_canvas_own(table, row))
            continue;
        if ((is_comment(row) || is_total(table, row)) && !starts_with_free_text(table, row))
            list_addf(&table->passed_over, "%d", row->line);
        else if (check(table, row, err))
            return -1;
        else
            *ARRAY_ADD(table->people, table->count) = row;
    }
    return 0;
}
