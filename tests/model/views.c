/* Reads the views grades, attempts, case_results and findings into a table. */
#include "tests/model/product.h"

#include <math.h>
#include <stdio.h>

static const char *text_at(sqlite3_stmt *row, int column)
{
    const unsigned char *text = sqlite3_column_text(row, column);
    return text ? (const char *)text : "";
}

static struct label label_at(sqlite3_stmt *row, int column)
{
    struct label label;
    snprintf(label.text, sizeof label.text, "%s", text_at(row, column));
    return label;
}

static int points_at(sqlite3_stmt *row, int column)
{
    return sqlite3_column_type(row, column) == SQLITE_NULL
               ? NONE
               : (int)lround(100 * sqlite3_column_double(row, column));
}

static int index_of(const char *const *words, int count, const char *word)
{
    while (count-- > 0 && !text_equal(words[count], word))
        ;
    return count;
}

static const char *read_grade(sqlite3_stmt *row, struct table_row *out)
{
    static const char *const STATUSES[] = {"missing", "pending", "graded", "build_failed"};
    if (out->is_shown)
        return "one student has two rows";
    out->is_shown = true;
    out->id = label_at(row, 0);
    out->status = index_of(STATUSES, COUNT(STATUSES), text_at(row, 1));
    out->is_excused = sqlite3_column_int(row, 2);
    out->is_provisional = sqlite3_column_int(row, 3);
    out->is_outdated = sqlite3_column_int(row, 4);
    out->submission_id = sqlite3_column_int64(row, 5);
    out->base = points_at(row, 6);
    out->bonus = points_at(row, 7);
    out->deductions = points_at(row, 8);
    out->total = points_at(row, 9);
    out->rank = sqlite3_column_int(row, 10);
    out->entrant = course_student(text_at(row, 11));
    return out->status == NONE ? "a status that nothing here can cause" : NULL;
}

static const char *read_attempt(sqlite3_stmt *row, struct table_row *out)
{
    int at = out->attempt_count++;
    out->attempts[at] = (struct table_attempt){label_at(row, 2), sqlite3_column_int(row, 3),
                                               sqlite3_column_int(row, 4)};
    out->submission_ids[at] = sqlite3_column_int64(row, 5);
    if (out->submission_ids[at] == out->submission_id)
        out->attempt = at + 1;
    return sqlite3_column_int(row, 1) == at + 1 ? NULL : "a gap in the attempts' numbers";
}

static const char *read_case(sqlite3_stmt *row, struct table_row *out)
{
    int test = course_case(text_at(row, 1), text_at(row, 2));
    if (test == NONE || out->has_case[test])
        return "an unknown or doubled case";
    out->has_case[test] = true;
    out->has_passed[test] = text_equal(text_at(row, 3), "passed");
    out->ranks[test].rank = sqlite3_column_int(row, 4);
    out->ranks[test].field = out->ranks[test].rank ? sqlite3_column_int(row, 5) : 0;
    out->points[test] = sqlite3_column_double(row, 6);
    /* Each made-up run prints its number in the history. */
    out->run = sqlite3_column_int(row, 7);
    return NULL;
}

static const char *read_finding(sqlite3_stmt *row, struct table_row *out)
{
    for (int i = 0; i < TOPICS; i++)
        if (text_equal(text_at(row, 1), COURSE_PROBLEMS[COURSE_TOPICS[i].problem]) &&
            text_equal(text_at(row, 2), COURSE_TOPICS[i].rule) && !out->findings[i]) {
            out->findings[i] = index_of(COURSE_LEVELS, COUNT(COURSE_LEVELS), text_at(row, 3));
            return NULL;
        }
    return "an unknown or doubled finding";
}

static const struct {
    const char *sql;
    const char *(*read)(sqlite3_stmt *row, struct table_row *out);
} VIEWS[] = {
    {"SELECT student_id, status, excused, provisional, outdated, submission_id, base, bonus,"
     " deductions, total, rank, entrant FROM grades",
     read_grade},
    {"SELECT student_id, number, file_name, submitted_at, withdrawn, submission_id FROM attempts"
     " ORDER BY number",
     read_attempt},
    {"SELECT student_id, problem, case_name, verdict, rank, field, points, output"
     " FROM case_results",
     read_case},
    {"SELECT student_id, problem, rule, severity FROM findings", read_finding},
};

const char *views_read(struct product *product, struct table *table)
{
    EACH_STUDENT (student, EVERYBODY)
        table->rows[student] = (struct table_row){.run = NONE, .total = NONE, .entrant = NONE};
    for (size_t i = 0; i < COUNT(VIEWS); i++) {
        sqlite3_stmt *row = product_statement(product, VIEWS[i].sql);
        while (product_step(product, row)) {
            int student = course_student(text_at(row, 0));
            const char *mistake = student == NONE ? "a student whom nobody named"
                                                  : VIEWS[i].read(row, &table->rows[student]);
            if (mistake)
                return mistake;
        }
    }
    EACH_STUDENT (student, EVERYBODY)
        EACH_STUDENT (mate, EVERYBODY)
            if (table->rows[mate].is_shown &&
                table->rows[student].entrant == table->rows[mate].entrant)
                table->rows[student].team |= BIT(mate);
    return NULL;
}
