#include "scoreboard/data_files.h"

#include <csv.h>
#include <math.h>
#include <string.h>

static const struct {
    const char *name;
    bool number;
} columns[] = {
    {"student_id", false}, {"name", false},     {"status", false},      {"cases_passed", true},
    {"cases_total", true}, {"base", true},      {"bonus", true},        {"deductions", true},
    {"total", true},       {"rank", true},      {"provisional", false}, {"excused", false},
    {"late_days", true},   {"findings", false}, {"pseudonym", false},   {"gpu", false},
    {"sample", false},
};

static void add_cell(struct buffer *csv, const char *text)
{
    if (!strpbrk(text, ",;\"\t\r\n")) {
        buffer_add_text(csv, text);
        return;
    }
    size_t room = 2 * strlen(text) + 2;
    SCOPED_FREE char *quoted = xcalloc(room, 1);
    buffer_add(csv, quoted, csv_write(quoted, room, text, strlen(text)));
}

/* A spreadsheet would run what begins like a formula, quoted or not, unless an apostrophe leads. */
void data_files_add_text(struct buffer *csv, const char *text)
{
    char first = text[strspn(text, " \t\r\n")];
    SCOPED_FREE char *inert = xasprintf("%s%s", first && strchr("=+-@", first) ? "'" : "", text);
    add_cell(csv, inert);
}

void data_files_add_number(struct buffer *csv, double value)
{
    if (!isnan(value))
        buffer_printf(csv, "%.12g", round(value * 100) / 100 + 0.0);
}

static void add_header(struct store *store, struct buffer *csv)
{
    for (size_t i = 0; i < COUNT(columns); i++)
        buffer_printf(csv, "%s%s", i ? "," : "", columns[i].name);
    SCOPED_QUERY struct query *problem = store_query(store, "report_problems");
    while (query_next(problem)) {
        buffer_add_text(csv, ",");
        data_files_add_text(csv, query_text(problem, "problem"));
    }
    buffer_add_text(csv, ",team\r\n");
}

static void add_student(struct store *store, struct query *student, struct buffer *csv)
{
    for (size_t i = 0; i < COUNT(columns); i++) {
        buffer_add_text(csv, i ? "," : "");
        if (columns[i].number)
            data_files_add_number(csv, query_real(student, columns[i].name));
        else
            data_files_add_text(csv, query_text(student, columns[i].name));
    }
    SCOPED_QUERY struct query *problem =
        store_query(store, "report_problem_points", BIND("student", query_int(student, "student")));
    while (query_next(problem)) {
        buffer_add_text(csv, ",");
        data_files_add_number(csv, query_real(problem, "points"));
    }
    buffer_add_text(csv, ",");
    data_files_add_text(csv, query_text(student, "team"));
    buffer_add_text(csv, "\r\n");
}

void data_files_csv(struct store *store, FILE *part, struct buffer *csv, struct draft *draft)
{
    (void)part;
    buffer_add_text(csv, DATA_FILES_CSV_START);
    add_header(store, csv);
    SCOPED_QUERY struct query *student = store_query(store, "report_csv");
    while (query_next(student)) {
        add_student(store, student, csv);
        draft_relieve(draft, csv);
    }
}

void data_files_json_runs(struct store *store, FILE *part, struct buffer *lines,
                          struct draft *draft)
{
    (void)part;
    SCOPED_QUERY struct query *student = store_query(store, "report_json_runs");
    while (query_next(student)) {
        buffer_add_text(lines, query_text(student, "json"));
        buffer_add_text(lines, "\n");
        draft_relieve(draft, lines);
    }
}

/* Appends an object without its closing brace, for more members to follow. */
static void add_open_object(struct buffer *json, struct query *row)
{
    const char *object = query_text(row, "json");
    buffer_add(json, object, strlen(object) - (*object != '\0'));
    buffer_add_text(json, ",");
}

void data_files_json(struct store *store, FILE *part, struct buffer *json, struct draft *draft)
{
    SCOPED_QUERY struct query *class = store_query(store, "report_json_class");
    if (!query_next(class))
        return;
    add_open_object(json, class);
    buffer_add_text(json, "\"students\":[");
    SCOPED_FREE char *runs = NULL;
    size_t room = 0;
    SCOPED_QUERY struct query *student = store_query(store, "report_json_students");
    for (const char *separator = "\n"; query_next(student); separator = ",\n") {
        ssize_t length = getline(&runs, &room, part);
        if (length < 3)
            return; /* The caller finds the stream's error. */
        buffer_add_text(json, separator);
        add_open_object(json, student);
        buffer_add(json, runs + 1, length - 3); /* less its braces and its newline */
        buffer_printf(json, ",\"team\":%s}", query_text(student, "team_json"));
        draft_relieve(draft, json);
    }
    buffer_add_text(json, "\n]}\n");
}
