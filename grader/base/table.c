#include "base/table.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/buffer.h"
#include "base/columns.h"
#include "base/id.h"
#include "base/text.h"

enum { MOST_NAMED = 8 };

static const char DIGITS[] = "0123456789";

/* What stands at the foot of a table. The second kind could also be somebody's login. */
static const char TOTALS[] =
    "total|totals|grand total|subtotal|total students|average|class average|"
    "median|合计|总计|小计|共计|共|总分|总人数|人数|平均|平均分|平均值|合計|總計";
static const char SHORT_TOTALS[] = "sum|mean|avg|count";

bool table_has(const struct table *table, enum role role)
{
    return table->columns[role] >= 0;
}

const char *table_cell(const struct table *table, const struct sheet_row *row, enum role role)
{
    return sheet_cell(row, table->columns[role]);
}

static const char *id_cell(const struct table *table, const struct sheet_row *row)
{
    for (int role = 0; role < ROLE_COUNT; role++)
        if (ROLES_OF_IDS & 1U << role && *table_cell(table, row, role))
            return table_cell(table, row, role);
    return "";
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

/* Canvas has rows for the points possible and for the way grades are posted, and a test student.
 * Lists that were pasted together repeat their header. */
static bool is_furniture(const struct table *table, const struct sheet_row *row)
{
    if (text_equal(table->form->platform, "canvas") && table->form->sign)
        return !*id_cell(table, row) ||
               text_equal(table_cell(table, row, ROLE_NAME), "Student, Test") ||
               (text_equal(table_cell(table, row, ROLE_LAST_NAME), "Student") &&
                text_equal(table_cell(table, row, ROLE_FIRST_NAME), "Test"));
    return strcasecmp(id_cell(table, row), id_cell(table, table->header)) == 0 &&
           strcasecmp(sheet_cell(row, 0), sheet_cell(table->header, 0)) == 0 &&
           strcasecmp(sheet_cell(row, 1), sheet_cell(table->header, 1)) == 0;
}

int table_read(struct table *table, const struct table_request *request, struct error *err)
{
    *table = (struct table){0};
    SCOPED_CHOICES struct choices choices = {0};
    if (choices_read(&choices, request, err) ||
        sheet_read(request->path, request->encoding, &table->sheet, err) ||
        columns_find_header(table, request, &choices, err))
        return -1;
    const struct sheet_row *end = table->sheet.rows + table->sheet.count;
    for (const struct sheet_row *row = table->header + 1; row < end; row++) {
        if (is_furniture(table, row))
            continue;
        if (is_comment(row) || is_total(table, row))
            list_addf(&table->passed_over, "%d", row->line);
        else
            *ARRAY_ADD(table->people, table->count) = row;
    }
    if (columns_settle(table, request, &choices, err))
        return request->variable
                   ? error_set(err, "%s, or to make %s=", err->text, request->variable)
                   : -1;
    return 0;
}

void table_free(struct table *table)
{
    sheet_free(&table->sheet);
    free(table->people);
    list_free(&table->passed_over);
    *table = (struct table){0};
}

static char *checked(const struct table *table, const struct sheet_row *row, const char *id,
                     struct error *err)
{
    if (id_check(id, err) == 0)
        return xstrdup(id);
    (void)sheet_error(&table->sheet, row, err, "%s", err->text);
    return NULL;
}

char *table_number(const struct table *table, const struct sheet_row *row, struct error *err)
{
    SCOPED_FREE char *cell = id_from_cell(table_cell(table, row, ROLE_NUMBER));
    bool has_word = text_equal(table->form->platform, "moodle"); /* "Participant 12" */
    return checked(table, row, cell + (has_word ? strcspn(cell, DIGITS) : 0), err);
}

char *table_id(const struct table *table, const struct sheet_row *row, struct error *err)
{
    for (int role = 0; role < ROLE_COUNT; role++) {
        if (!(ROLES_OF_IDS & 1U << role))
            continue;
        SCOPED_FREE char *id = role == ROLE_NUMBER ? table_number(table, row, err)
                                                   : id_from_cell(table_cell(table, row, role));
        if (!id || *id)
            return id ? checked(table, row, id, err) : NULL;
    }
    (void)sheet_error(&table->sheet, row, err, "the row has no id");
    return NULL;
}

int table_check_width(const struct table *table, const struct sheet_row *row, struct error *err)
{
    for (size_t i = table->header->cells.count; i < row->cells.count; i++)
        if (*row->cells.items[i])
            return sheet_error(&table->sheet, row, err,
                               "the row has more cells than the header; put quotation marks around "
                               "a name, a number or a comment that holds '%c'",
                               table->sheet.delimiter);
    return 0;
}

static void add_some(struct buffer *text, const char *title, const struct list *items)
{
    for (size_t i = 0; i < items->count && i < MOST_NAMED; i++)
        buffer_printf(text, "%s%s", i ? ", " : title, items->items[i]);
    if (items->count > MOST_NAMED)
        buffer_printf(text, " and %zu more", items->count - MOST_NAMED);
    buffer_add_text(text, items->count ? ".\n" : "");
}

char *table_describe(const struct table *table)
{
    struct buffer text = {0};
    SCOPED_LIST struct list used = {0}, unused = {0};
    for (int column = 0; (size_t)column < table->header->cells.count; column++) {
        const char *heading = sheet_cell(table->header, column);
        size_t before = used.count;
        for (int role = 0; role < ROLE_COUNT; role++)
            if (table->columns[role] == column)
                list_addf(&used, "%s = '%s'", role_name(role), heading);
        if (used.count == before && *heading && !table->form->title)
            list_addf(&unused, "'%s'", heading);
    }
    SCOPED_FREE char *columns = list_join(&used, ", ");
    buffer_printf(&text, "Columns of '%s'%s%s: %s.\n", table->sheet.path,
                  table->form->title ? ", read as " : "",
                  table->form->title ? table->form->title : "", columns);
    add_some(&text, "  Not used: ", &unused);
    add_some(&text, "  Passed over as totals or comments: line ", &table->passed_over);
    return buffer_take(&text);
}
