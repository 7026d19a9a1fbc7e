#include "base/table.h"

#include <string.h>

#include "base/buffer.h"
#include "base/columns.h"
#include "base/id.h"
#include "base/rows.h"
#include "base/text.h"

enum { MOST_NAMED = 8 };

static const char DIGITS[] = "0123456789";

bool table_has(const struct table *table, enum role role)
{
    return table->columns[role] >= 0;
}

const char *table_cell(const struct table *table, const struct sheet_row *row, enum role role)
{
    return sheet_cell(row, table->columns[role]);
}

int table_read(struct table *table, const struct table_request *request, struct error *err)
{
    *table = (struct table){0};
    SCOPED_CHOICES struct choices choices = {0};
    if (choices_read(&choices, request, err) ||
        sheet_read(request->path, request->encoding, &table->sheet, err) ||
        columns_find_header(table, request, &choices, err) || rows_sort_out(table, err))
        return -1;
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
        if (used.count > before || table->form->title)
            continue;
        if (*heading)
            list_addf(&unused, "'%s'", heading);
        else if (!columns_is_empty(table, column))
            list_addf(&unused, "column %d, which has no heading", column + 1);
    }
    SCOPED_FREE char *columns = list_join(&used, ", ");
    buffer_printf(&text, "Columns of '%s'%s%s: %s.\n", table->sheet.path,
                  table->form->title ? ", read as " : "",
                  table->form->title ? table->form->title : "", columns);
    add_some(&text, "  Not used: ", &unused);
    add_some(&text, "  Passed over as totals or comments: line ", &table->passed_over);
    return buffer_take(&text);
}
