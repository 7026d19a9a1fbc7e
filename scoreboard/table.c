/* The table in the terminal. */
#include <locale.h>
#include <string.h>
#include <wchar.h>

#include "base/list.h"
#include "base/text.h"
#include "scoreboard/scoreboard.h"

enum { MAX_ROWS = 40, LEADERS = 10, MAX_CELL_WIDTH = 24, MAX_NOTE_WIDTH = 60 };
enum { COLUMN_RANK, COLUMN_ID, COLUMN_NAME, COLUMN_STATUS, FIRST_NUMBER };

/* Row after row, the header first. The last column holds notes. */
struct table {
    struct list cells;
    size_t columns;
};

/* Appends as much of the text as fits in max_width columns, and returns how many that takes. A
 * Chinese character takes two. What cannot be printed must not reach the terminal. */
static int add_clipped(struct buffer *line, const char *text, int max_width)
{
    int width = 0;
    for (int length; *text; text += length) {
        wchar_t character = 0;
        length = mbtowc(&character, text, strlen(text));
        int step = length > 0 ? wcwidth(character) : -1;
        length = length > 0 ? length : 1;
        if (width + abs(step) + (text[length] != '\0') > max_width) {
            buffer_add_text(line, "…");
            return width + 1;
        }
        buffer_add(line, step < 0 ? "?" : text, step < 0 ? 1 : length);
        width += abs(step);
    }
    return width;
}

static int add_cell(struct buffer *line, const struct table *table, size_t index)
{
    bool note = (index + 1) % table->columns == 0;
    return add_clipped(line, table->cells.items[index], note ? MAX_NOTE_WIDTH : MAX_CELL_WIDTH);
}

static void print_aligned(const struct table *table, FILE *stream)
{
    SCOPED_FREE int *widths = xcalloc(table->columns, sizeof *widths);
    for (size_t i = 0; i < table->cells.count; i++) {
        SCOPED_BUFFER struct buffer cell = {0};
        int width = add_cell(&cell, table, i);
        if (width > widths[i % table->columns])
            widths[i % table->columns] = width;
    }
    for (size_t i = 0; i < table->cells.count; i++) {
        size_t column = i % table->columns;
        SCOPED_BUFFER struct buffer cell = {0};
        int padding = widths[column] - add_cell(&cell, table, i);
        const char *gap = column && cell.length + (column + 1 < table->columns) ? "  " : "";
        if (column + 1 == table->columns)
            fprintf(stream, "%s%s\n", gap, buffer_text(&cell));
        else if (column == COLUMN_RANK || column >= FIRST_NUMBER)
            fprintf(stream, "%s%*s%s", gap, padding, "", buffer_text(&cell));
        else
            fprintf(stream, "%s%s%*s", gap, buffer_text(&cell), padding, "");
    }
}

static void add_header(struct store *store, struct table *table)
{
    list_add(&table->cells, "Rank", "ID", "Name", "Status");
    SCOPED_QUERY struct query *problem = store_query(store, "table_problems");
    while (query_next(problem))
        list_add(&table->cells, query_text(problem, "name"));
    list_add(&table->cells, "Bonus", "Total", "Notes");
    table->columns = table->cells.count;
}

static void add_points(struct table *table, struct query *student, const char *column)
{
    if (query_is_null(student, column))
        list_add(&table->cells, "-");
    else
        list_addf(&table->cells, "%.2f", query_real(student, column));
}

static void add_student(struct table *table, struct query *student)
{
    list_add(&table->cells, query_is_null(student, "rank") ? "-" : query_text(student, "rank"),
             query_text(student, "student_id"), query_text(student, "name"),
             query_text(student, "status"));
    list_split(&table->cells, query_text(student, "passed"), " ");
    add_points(table, student, "bonus");
    add_points(table, student, "total");

    SCOPED_LIST struct list notes = {0};
    if (query_int(student, "provisional"))
        list_add(&notes, "provisional");
    if (query_int(student, "excused"))
        list_add(&notes, "excused");
    if (query_int(student, "late_days"))
        list_add(&notes, "late");
    if (!query_is_null(student, "findings"))
        list_add(&notes, query_text(student, "findings"));
    SCOPED_FREE char *note = list_join(&notes, ", ");
    list_add(&table->cells, note);
}

static void print_summary(struct results *results, size_t left_out, FILE *stream)
{
    SCOPED_QUERY struct query *class = store_query(results->store, "table_summary");
    if (!query_next(class))
        return;
    if (left_out)
        fprintf(stream,
                "These are the leaders and those to look at first; %zu more are in the "
                "reports.\n",
                left_out);
    size_t students = query_int(class, "students");
    fprintf(stream, "\n%zu %sstudent%s%s%s.\n", students,
            query_int(class, "samples") ? "sample " : "", text_plural(students),
            students ? ": " : "", query_text(class, "statuses"));
    if (query_int(class, "provisional"))
        fprintf(stream, "Provisional: %s. Grading and timing on the class's GPU make them final.\n",
                query_text(class, "provisional"));
    if (query_int(class, "unchecked"))
        fprintf(stream, "The counts leave out the cases that need a GPU: up to %s a student.\n",
                query_text(class, "unchecked"));
    fprintf(stream, "Reports are in %s: start at staff/index.html.\n", results->path);
}

void scoreboard_print_table(struct results *results, FILE *stream)
{
    struct table table = {0};
    add_header(results->store, &table);
    size_t left_out = 0;
    SCOPED_QUERY struct query *student = store_query(
        results->store, "table_students", BIND("max_rows", MAX_ROWS), BIND("leaders", LEADERS));
    while (query_next(student))
        if (query_int(student, "shown"))
            add_student(&table, student);
        else
            left_out++;

    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), usual = uselocale(utf8);
    print_aligned(&table, stream);
    uselocale(usual);
    if (utf8)
        freelocale(utf8);
    list_free(&table.cells);
    print_summary(results, left_out, stream);
}
