/* marks_import: marks from a spreadsheet. */
#include "gradebook/marks.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "base/map.h"
#include "base/table.h"
#include "intake/names.h"

static const char DIGITS[] = "0123456789";

/* Beside those of the comment, headings over text and never over a number. */
static const char TEXT_HEADINGS[] = "note|notes|remark|remarks|reason|name|备注|備註|姓名";

/* Headings under which people write a loss without its minus sign. */
static const char LOSS_HEADINGS[] =
    "deduction|deductions|penalty|penalties|points off|points deducted|points lost|扣分";

struct import {
    struct store *store;
    const struct actor *actor;
    const struct marks_file *file;
    struct policy policy;
    struct table table;
    bool by_team;
    size_t usual_width; /* no row is wider, unless a comma has split one of its cells */
    struct arena arena;
    struct map rows; /* by student and label */
    struct buffer *report;
    double highest_unbounded;
    const char *unbounded_label;
};

static void import_free(struct import *import)
{
    policy_free(&import->policy);
    table_free(&import->table);
    arena_free(&import->arena);
}

static int read_amount(struct import *import, const char *cell, const char *label,
                       struct amount *amount, struct error *err)
{
    double most = fmin(import->file->most, policy_mark_maximum(&import->policy, label));
    const char *heading = table_cell(&import->table, import->table.header, ROLE_POINTS);
    if (amount_read(cell, amount) && amount->unit != UNIT_FACTOR && amount->value > 0 &&
        *cell != '+' && heading_rank(heading, LOSS_HEADINGS) >= 0)
        return error_set(err, "%s under '%s' would raise the grade; write -%s to take it off", cell,
                         heading, cell);
    if (marks_read_amount(cell, label, most, amount, err))
        return -1;
    if (amount->unit == UNIT_POINTS && isinf(most) && amount->value > import->highest_unbounded) {
        import->highest_unbounded = amount->value;
        import->unbounded_label = label;
    }
    return 0;
}

static int give_mark(struct import *import, const struct sheet_row *row, const char *id,
                     struct decision mark, struct error *err)
{
    char *key = arena_printf(&import->arena, "%s %s", id, mark.subject);
    for (char *c = key + strlen(id); *c; c++)
        *c = isascii(*c) ? (char)tolower(*c) : *c;
    const struct sheet_row *first = map_get(&import->rows, key);
    if (first)
        return error_set(err, "%s has the mark '%s' on line %d too", id, mark.subject, first->line);
    map_set(&import->rows, key, row);
    marks_record(import->store, import->actor, id, mark, isnan(mark.amount.value), import->report);
    return 0;
}

static bool find_by_other_name(struct import *import, const char *who, const char *number,
                               struct list *ids)
{
    SCOPED_QUERY struct query *row =
        store_query(import->store, "student_by_other_name", BIND("who", who),
                    BIND("platform", import->table.form->platform), BIND("number", number));
    if (query_next(row))
        list_add(ids, query_text(row, "id"));
    return ids->count;
}

/* The id is looked for as it was typed, as a roster would make it, and as a login or the like. */
static int find_students(struct import *import, const struct sheet_row *row, struct list *ids,
                         struct error *err)
{
    const struct table *table = &import->table;
    if (import->by_team)
        return decision_find_team(import->store, table_cell(table, row, ROLE_TEAM), ids, err)
                   ? sheet_error(&table->sheet, row, err, "%s", err->text)
                   : 0;
    SCOPED_FREE char *number = table_number(table, row, err);
    SCOPED_FREE char *id = number ? table_id(table, row, err) : NULL;
    if (!id)
        return -1;
    const char *typed = table_cell(table, row, ROLE_ID);
    SCOPED_FREE char *safe = name_safe_id(id);
    struct error ignored;
    if ((*number && find_by_other_name(import, "", number, ids)) ||
        (*typed && decision_find_students(import->store, typed, ids, &ignored) == 0) ||
        decision_find_students(import->store, safe, ids, err) == 0 ||
        find_by_other_name(import, id, "", ids))
        return 0;
    return sheet_error(&table->sheet, row, err, "%s", err->text);
}

/* Whether an unquoted 4,5 may have become 4 points and a 5 in the next column. */
static bool may_be_split(const struct import *import, const struct sheet_row *row)
{
    const struct table *table = &import->table;
    int next = table->columns[ROLE_POINTS] + 1;
    const char *whole = table_cell(table, row, ROLE_POINTS), *part = sheet_cell(row, next);
    const char *heading = sheet_cell(table->header, next), *unit = part + strspn(part, DIGITS);
    if (table->sheet.delimiter != ',' || !*whole || strpbrk(whole, ".,%") || unit == part ||
        (*unit && !text_equal(unit, "%")))
        return false;
    return !*heading || row->cells.count > import->usual_width ||
           next == table->columns[ROLE_COMMENT] || heading_rank(heading, TEXT_HEADINGS) >= 0;
}

static int check_cells(const struct import *import, const struct sheet_row *row, struct error *err)
{
    const struct table *table = &import->table;
    if (table_check_width(table, row, err))
        return -1;
    if (!may_be_split(import, row))
        return 0;
    const char *whole = table_cell(table, row, ROLE_POINTS);
    int next = table->columns[ROLE_POINTS] + 1;
    return sheet_error(
        &table->sheet, row, err,
        "is '%s,%s' one number with a decimal comma, or %s points and a %s under '%s'? "
        "Write %s.%s for the one, and %s.0 for the other",
        whole, sheet_cell(row, next), whole, sheet_cell(row, next), sheet_cell(table->header, next),
        whole, sheet_cell(row, next), whole);
}

static int import_row(struct import *import, const struct sheet_row *row, struct error *err)
{
    const struct table *table = &import->table;
    const char *label = table_cell(table, row, ROLE_LABEL), *column = import->file->column;
    SCOPED_FREE char *points = text_fold(table_cell(table, row, ROLE_POINTS));
    struct decision mark = {.action = DECISION_MARK,
                            .subject = *label   ? label
                                       : column ? column
                                                : "staff",
                            .items = "",
                            .comment = table_cell(table, row, ROLE_COMMENT)};
    SCOPED_LIST struct list ids = {0};
    if (check_cells(import, row, err))
        return -1;
    if (!*points && !*mark.comment)
        return 0;
    if (find_students(import, row, &ids, err))
        return -1;
    int status = read_amount(import, points, mark.subject, &mark.amount, err);
    for (size_t i = 0; !status && i < ids.count; i++)
        status = give_mark(import, row, ids.items[i], mark, err);
    return status ? sheet_error(&table->sheet, row, err, "%s", err->text) : 0;
}

static int read_table(struct import *import, const char *encoding, struct error *err)
{
    const struct marks_file *file = import->file;
    struct table *table = &import->table;
    struct table_request request = {
        .path = file->path,
        .encoding = encoding,
        .purpose = "marks",
        .columns = file->columns,
        .points = file->column,
        .roles = ROLES_OF_IDS | ROLE(TEAM) | ROLE(POINTS) | ROLE(COMMENT) | ROLE(LABEL),
        .who = (ROLES_OF_IDS & ~ROLE(NUMBER)) | ROLE(TEAM),
        .what = ROLE(POINTS) | (file->column ? 0 : ROLE(COMMENT)),
    };
    if (table_read(table, &request, err))
        return -1;
    if (!table_has(table, ROLE_POINTS) && !table_has(table, ROLE_COMMENT))
        return sheet_error(&table->sheet, table->header, err,
                           "name the points' column with --column");
    import->by_team =
        !table->form->title && !table_has(table, ROLE_ID) && table_has(table, ROLE_TEAM);
    for (int role = 0; role < ROLE_COUNT; role++)
        if ((import->by_team ? ROLES_OF_IDS : ROLE(TEAM)) & 1U << role)
            table->columns[role] = -1;
    /* Some programs end every row but the header with a comma. */
    size_t narrowest = table->count > 1 ? SIZE_MAX : 0;
    for (size_t i = 0; i < table->count; i++)
        narrowest = MIN(narrowest, table->people[i]->cells.count);
    import->usual_width = MAX(narrowest, table->header->cells.count);
    return 0;
}

static void summarise(const struct import *import)
{
    size_t count = import->rows.count;
    SCOPED_FREE char *columns = table_describe(&import->table);
    buffer_printf(import->report, "%sRead %zu row%s with %s.\n", columns, count, text_plural(count),
                  table_has(&import->table, ROLE_POINTS)
                      ? "marks"
                      : "comments alone: no column is headed 'points'");
    if (import->unbounded_label)
        buffer_printf(import->report,
                      "The highest is %g, for '%s', which has no maximum; one in [marks] would "
                      "catch a slip.\n",
                      import->highest_unbounded, import->unbounded_label);
}

int marks_import(const struct gradebook *gradebook, const struct actor *actor,
                 const struct marks_file *file, struct buffer *report, struct error *err)
{
    SCOPED(import_free)
    struct import import = {gradebook->results->store, actor, file, .report = report};
    import.rows.arena = &import.arena;
    if (policy_read(&import.policy, &gradebook->assignment->config, err) ||
        read_table(&import, gradebook->assignment->encoding, err))
        return -1;
    for (size_t i = 0; i < import.table.count; i++)
        if (import_row(&import, import.table.people[i], err))
            return -1;
    summarise(&import);
    return store_check(import.store, err);
}
