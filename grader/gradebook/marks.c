#include "gradebook/marks.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/map.h"
#include "base/sheet.h"

static const char ID_HEADINGS[] = "student id|sis user id|id number|id|student number";
static const char POINTS_HEADINGS[] = "points|mark|marks|score";

struct layout {
    int id, points, comment, label;
    const char *usual_label;
    bool by_team; /* `id` is the column of the teams' names */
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
        layout->by_team = layout->id < 0;
        if (layout->by_team)
            layout->id = sheet_column(row, "team|team name");
        if (layout->id >= 0 && (layout->points >= 0 || (layout->comment >= 0 && !column)))
            return row;
    }
    error_write(err, 0, "%s: no row has the headings 'id' and '%s'%s", sheet->path,
                column ? column : "points",
                column ? "" : " or 'comment'; --column names another heading for the points");
    return NULL;
}

struct import {
    struct store *store;
    const struct actor *actor;
    const struct marks_file *file;
    struct policy policy;
    struct sheet sheet;
    struct layout layout;
    struct arena arena;
    struct map rows; /* by student and label */
    struct buffer *report;
    double highest_unbounded;
    const char *unbounded_label;
};

static void import_free(struct import *import)
{
    policy_free(&import->policy);
    sheet_free(&import->sheet);
    arena_free(&import->arena);
}

/* Without a sign, 90% is more likely a share of the mark than a rise of the whole grade. */
static int read_amount(struct import *import, const char *cell, const char *label,
                       struct amount *amount, struct error *err)
{
    double most = fmin(import->file->most, policy_mark_maximum(&import->policy, label));
    *amount = (struct amount){NAN, UNIT_POINTS};
    if (*cell && !amount_read(cell, amount))
        return error_set(err,
                         "'%s' must be a plain number of points such as 7.5 or -2, a percentage "
                         "such as -10%%, or a factor of at most 2 such as x0.9",
                         cell);
    if (amount->unit == UNIT_PERCENT && amount->value > 0 && *cell != '+') {
        if (isinf(most))
            return error_set(err,
                             "'%s' of what? Give '%s' a maximum in [marks], or write +%s for that "
                             "share of what the cases earned",
                             cell, label, cell);
        *amount = (struct amount){most * amount->value / 100, UNIT_POINTS};
    }
    if (amount->unit != UNIT_POINTS && amount->value > (amount->unit == UNIT_FACTOR) &&
        !isinf(most))
        return error_set(err,
                         "%s would raise the whole grade, past the maximum of %g for '%s'; write "
                         "points, or a percentage without a sign",
                         cell, most, label);
    if (amount->unit == UNIT_POINTS && amount->value > most)
        return error_set(err, "%s is more than the maximum of %g for '%s'", cell, most, label);
    if (amount->unit == UNIT_POINTS && isinf(most) && amount->value > import->highest_unbounded) {
        import->highest_unbounded = amount->value;
        import->unbounded_label = label;
    }
    return 0;
}

static char *describe(struct amount amount)
{
    if (isnan(amount.value))
        return xstrdup("a comment");
    return amount.unit == UNIT_POINTS ? xasprintf("%g", amount.value) : amount_text(amount);
}

/* Returns whether the student has just that mark already. A comment alone keeps its points. */
static bool compare_with_standing(const struct import *import, const char *id,
                                  struct decision *mark)
{
    SCOPED_QUERY struct query *row = store_query(
        import->store, "standing_mark", BIND("student_id", id), BIND("label", mark->subject));
    if (!query_next(row))
        return false;
    struct amount standing = {query_real(row, "amount"), unit_named(query_text(row, "unit"))};
    if (isnan(mark->amount.value))
        mark->amount = standing;
    SCOPED_FREE char *was = describe(standing);
    SCOPED_FREE char *now = describe(mark->amount);
    bool same_comment = text_equal(query_text(row, "reason"), mark->comment);
    if (text_equal(was, now) && same_comment)
        return true;
    buffer_printf(import->report, "Replacing the mark '%s' of %s, which %s gave: %s -> %s%s\n",
                  mark->subject, id, query_text(row, "decided_by"), was, now,
                  same_comment ? "" : ", with another comment");
    return false;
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
    if (!compare_with_standing(import, id, &mark))
        decision_record(import->store, import->actor, id, &mark);
    return 0;
}

static int import_row(struct import *import, const struct sheet_row *row, struct error *err)
{
    const struct layout *layout = &import->layout;
    const char *label = sheet_cell(row, layout->label), *points = sheet_cell(row, layout->points);
    struct decision mark = {.action = DECISION_MARK,
                            .subject = *label ? label : layout->usual_label,
                            .comment = sheet_cell(row, layout->comment)};
    SCOPED_LIST struct list ids = {0};
    if (!*points && !*mark.comment)
        return 0;
    if ((layout->by_team ? decision_find_team : decision_find_students)(
            import->store, sheet_cell(row, layout->id), &ids, err) ||
        read_amount(import, points, mark.subject, &mark.amount, err))
        return -1;
    for (size_t i = 0; i < ids.count; i++)
        if (give_mark(import, row, ids.items[i], mark, err))
            return -1;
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

static void summarise(const struct import *import)
{
    size_t count = import->rows.count;
    buffer_printf(import->report, "Read %zu row%s with %s.\n", count, text_plural(count),
                  import->layout.points < 0 ? "comments alone: no column is headed 'points'"
                                            : "marks");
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
    const struct sheet *sheet = &import.sheet;
    import.rows.arena = &import.arena;
    if (policy_read(&import.policy, &gradebook->assignment->config, err) ||
        sheet_read(file->path, &import.sheet, err))
        return -1;
    const struct sheet_row *header = find_header(sheet, file->column, &import.layout, err);
    if (!header)
        return -1;
    for (const struct sheet_row *row = header + 1; row < sheet->rows + sheet->count; row++) {
        if (overflows(row, header))
            return sheet_error(sheet, row, err,
                               "the row has more cells than the header; put "
                               "quotes around text that holds a '%c'",
                               sheet->delimiter);
        if (import_row(&import, row, err))
            return sheet_error(sheet, row, err, "%s", err->text);
    }
    summarise(&import);
    return store_check(import.store, err);
}
