#include "base/columns.h"

#include <ctype.h>
#include <string.h>

#include "base/buffer.h"
#include "base/text.h"

enum { MOST_TITLE_CELLS = 5000, FEWEST_ID_DIGITS = 5 };

static const char DIGITS[] = "0123456789";

/* These hold long numbers, but nobody takes them for ids. */
static const char OTHER_NUMBERS[] =
    "phone|phone number|telephone|tel|mobile|zip|postcode|github id|"
    "电话|手机|手机号|联系电话|qq";

/* How well the column fits the role: 0 is best, and -1 not at all. */
static int fit(const struct table *table, const struct choices *choices, enum role role, int column)
{
    const char *cell = sheet_cell(table->header, column), *chosen = choices->headings[role];
    if (!chosen)
        return heading_rank_for(cell, table->form, role);
    if (*chosen && (text_equal(cell, chosen) || heading_rank(cell, chosen) >= 0))
        return !text_equal(cell, chosen);
    bool is_number = *chosen && !chosen[strspn(chosen, DIGITS)];
    return is_number && strtol(chosen, NULL, 10) == column + 1 ? 2 : -1;
}

/* Returns the roles that have a column. */
static unsigned take_best_headings(struct table *table, const struct choices *choices)
{
    unsigned found = 0;
    for (int role = 0; role < ROLE_COUNT; role++) {
        table->columns[role] = -1;
        for (int column = 0, best = 0; (size_t)column < table->header->cells.count; column++) {
            int place = fit(table, choices, role, column);
            if (place >= 0 && (!table_has(table, role) || place < best)) {
                table->columns[role] = column;
                best = place;
                found |= 1U << role;
            }
        }
    }
    return found;
}

/* Canvas's row for the points possible is as good a sign as its headings. */
static bool has_sign(const struct table *table)
{
    const struct sheet_row *end = table->sheet.rows + table->sheet.count;
    if (!table->form->sign || heading_find(table->header, table->form->sign) >= 0)
        return true;
    for (const struct sheet_row *row = table->header; row < end && row < table->header + 3; row++)
        if (heading_find(row, "points possible") >= 0)
            return true;
    return false;
}

static bool is_header(struct table *table, const struct table_request *request,
                      const struct choices *choices)
{
    for (table->form = FORMS;; table->form++) {
        const struct form *form = table->form;
        /* The id's heading tells Classroom's list from a typed one, whatever the user chose.
         * To name a column of numbers is to say that it is Moodle's, in another language. */
        struct choices usual = *choices;
        usual.headings[ROLE_ID] = NULL;
        bool fits = (take_best_headings(table, &usual) & form->known_by) == form->known_by;
        fits |= choices->headings[ROLE_NUMBER] && text_equal(form->platform, "moodle") &&
                table_has(table, ROLE_NUMBER);
        unsigned found = fits ? take_best_headings(table, choices) : 0;
        if (!form->title)
            return !request->platform && found & request->who && found & request->what;
        if (fits &&
            (request->platform ? text_equal(form->platform, request->platform) : has_sign(table)))
            return true;
    }
}

static char *list_headings(const struct sheet_row *row)
{
    SCOPED_FREE char *headings = list_join(&row->cells, "', '");
    return xasprintf("'%.300s'", headings);
}

static int refuse_headerless(const struct table *table, const struct table_request *request,
                             const struct sheet_row *likeliest, struct error *err)
{
    const char *path = table->sheet.path;
    if (!likeliest)
        return error_set(err, "cannot read '%s': it is empty", path);
    SCOPED_FREE char *headings = list_headings(likeliest);
    if (request->platform)
        return error_set(err,
                         "'%s' is no %s: line %d has %s; download it again, or say with "
                         "--columns 'number=HEADING,points=HEADING' which is which",
                         path, request->purpose, likeliest->line, headings);
    const char *what = role_name(__builtin_ctz(request->what));
    return error_set(
        err,
        "cannot use '%s' as %s: no row has the headings id and %s; line %d has %s. "
        "Add a header, or say which is which, as in --columns 'id=HEADING,%s=HEADING'%s",
        path, request->purpose, request->points ? request->points : what, likeliest->line, headings,
        what, request->what & ROLE(POINTS) ? " or --column HEADING" : "");
}

int columns_find_header(struct table *table, const struct table_request *request,
                        const struct choices *choices, struct error *err)
{
    bool found = false;
    const struct sheet_row *likeliest = NULL;
    size_t most = 0, cells = 0;
    for (size_t i = 0; !found && i < table->sheet.count && cells < MOST_TITLE_CELLS; i++) {
        table->header = &table->sheet.rows[i];
        cells += table->header->cells.count;
        found = is_header(table, request, choices);
        size_t likeness = 1 + (*sheet_cell(table->header, 1) != '\0');
        for (int role = 0; role < ROLE_COUNT; role++)
            likeness += table_has(table, role);
        if (likeness > most) {
            most = likeness;
            likeliest = table->header;
        }
    }
    if (!found)
        return refuse_headerless(table, request, likeliest, err);
    for (int role = 0; role < ROLE_COUNT; role++) {
        const char *chosen = choices->headings[role];
        if (chosen && *chosen && !table_has(table, role)) {
            SCOPED_FREE char *headings = list_headings(table->header);
            return sheet_error(&table->sheet, table->header, err,
                               "no column is headed '%s'; there are %s", chosen, headings);
        }
    }
    return 0;
}

bool columns_is_empty(const struct table *table, int column)
{
    for (size_t i = 0; i < table->count; i++)
        if (*sheet_cell(table->people[i], column))
            return false;
    return true;
}

static bool are_alike(const struct table *table, int one, int other)
{
    for (size_t i = 0; i < table->count; i++)
        if (!text_equal(sheet_cell(table->people[i], one), sheet_cell(table->people[i], other)))
            return false;
    return true;
}

/* Whether it holds 1, 2, 3 and so on, in any order, as a sorted table does. */
static bool counts_rows(const struct table *table, int column)
{
    for (size_t i = 0; i < table->count; i++) {
        const char *cell = sheet_cell(table->people[i], column);
        if (!*cell || cell[strspn(cell, DIGITS)] || strtoul(cell, NULL, 10) > table->count)
            return false;
    }
    return true;
}

/* Whether each row has a long number of its own, perhaps with letters. */
static bool looks_like_ids(const struct table *table, int column)
{
    for (size_t i = 0; i < table->count; i++) {
        const char *cell = sheet_cell(table->people[i], column);
        size_t digits = 0;
        for (const char *c = cell; *c; c++) {
            if (!isascii(*c) || !isalnum((unsigned char)*c))
                return false;
            digits += isdigit((unsigned char)*c) != 0;
        }
        if (digits < FEWEST_ID_DIGITS ||
            (i && text_equal(cell, sheet_cell(table->people[i - 1], column))))
            return false;
    }
    return table->count && heading_rank(sheet_cell(table->header, column), OTHER_NUMBERS) < 0;
}

static int ask(const struct table *table, enum role role, int one, int other, struct error *err)
{
    const char *first = sheet_cell(table->header, one), *second = sheet_cell(table->header, other);
    bool by_number = !*second || heading_rank(first, second) >= 0;
    SCOPED_FREE char *example = by_number ? xasprintf("%d", other + 1) : xstrdup(second);
    return sheet_error(
        &table->sheet, table->header, err,
        "both '%s' (column %d) and '%s' (column %d) could be the %s; say which, as in "
        "--columns '%s=%s'",
        first, one + 1, second, other + 1, role_name(role), role_name(role), example);
}

/* An empty column gives way to any other, and one that only counts the rows to another of ids. */
static int merit(const struct table *table, enum role role, int column)
{
    return columns_is_empty(table, column)                 ? 0
           : role == ROLE_ID && counts_rows(table, column) ? 1
                                                           : 2;
}

static int settle_role(struct table *table, const struct choices *choices, enum role role,
                       struct error *err)
{
    int *best = &table->columns[role], width = (int)table->header->cells.count;
    bool asks = !choices->headings[role] && role_needs_asking(table->form, role);
    int most = merit(table, role, *best);
    for (int column = 0; asks && column < width; column++)
        if (fit(table, choices, role, column) >= 0 && merit(table, role, column) > most)
            most = merit(table, role, *best = column);
    int place = fit(table, choices, role, *best);
    for (int column = 0; column < width; column++) {
        int other = fit(table, choices, role, column);
        if (other >= 0 && (asks || other == place) && merit(table, role, column) >= most &&
            !are_alike(table, *best, column))
            return ask(table, role, *best < column ? *best : column,
                       *best < column ? column : *best, err);
    }
    return 0;
}

static bool has_role(const struct table *table, int column)
{
    for (int role = 0; role < ROLE_COUNT; role++)
        if (table->columns[role] == column)
            return true;
    return false;
}

/* Row numbers or addresses make poor ids beside real ones under an unknown heading. */
static int look_for_better_ids(const struct table *table, struct error *err)
{
    int role = ROLE_ID;
    while (role < ROLE_NAME && !table_has(table, role))
        role++;
    if (role == ROLE_NAME || (role == ROLE_ID && !counts_rows(table, table->columns[role])))
        return 0;
    for (int column = 0; (size_t)column < table->header->cells.count; column++)
        if (!has_role(table, column) && looks_like_ids(table, column))
            return ask(table, ROLE_ID, table->columns[role], column, err);
    return 0;
}

int columns_settle(struct table *table, const struct table_request *request,
                   const struct choices *choices, struct error *err)
{
    for (int role = 0; role < ROLE_COUNT; role++)
        if (request->roles & 1U << role && table_has(table, role) &&
            settle_role(table, choices, role, err))
            return -1;
    if (!table->form->title && !choices->headings[ROLE_ID] && look_for_better_ids(table, err))
        return -1;
    for (int role = 0; role < ROLE_COUNT; role++)
        if (!(request->roles & 1U << role))
            table->columns[role] = -1;
    return 0;
}
