#include "tests/model/table.h"

#include <stdio.h>
#include <string.h>

static bool say(struct label *what, const char *text, bool differs)
{
    if (differs)
        snprintf(what->text, sizeof what->text, "%s", text);
    return differs;
}

#define DIFFERS(field) say(what, #field, memcmp(&a->field, &b->field, sizeof a->field) != 0)

bool table_grades_differ(const struct table_row *a, const struct table_row *b, struct label *what)
{
    return DIFFERS(status) || DIFFERS(is_excused) || DIFFERS(findings) || DIFFERS(ranks) ||
           DIFFERS(total) ||
           (a->total != NONE && (DIFFERS(base) || DIFFERS(bonus) || DIFFERS(deductions))) ||
           DIFFERS(rank) || (a->is_provisional != NONE && DIFFERS(is_provisional)) ||
           DIFFERS(is_outdated);
}

bool table_sources_differ(const struct table_row *a, const struct table_row *b, struct label *what)
{
    if (say(what, "id", *a->id.text && strcmp(a->id.text, b->id.text) != 0) || DIFFERS(team) ||
        DIFFERS(attempt_count))
        return true;
    for (int i = 0; i < a->attempt_count; i++)
        if (say(what, "attempts' order",
                strcmp(a->attempts[i].file_name.text, b->attempts[i].file_name.text) != 0) ||
            DIFFERS(attempts[i].time) || DIFFERS(attempts[i].is_withdrawn))
            return true;
    return DIFFERS(attempt) || DIFFERS(run);
}

int table_worth(const struct table_row *row)
{
    return row->is_shown && row->total != NONE ? row->total : 0;
}

static void print_row(int student, const struct table_row *row)
{
    static const char *const STATUSES[] = {"missing", "pending", "graded", "build_failed"};
    fprintf(stderr, "  %-3s %s", COURSE_STUDENTS[student], row->id.text);
    EACH_STUDENT (mate, row->team & ~BIT(student))
        fprintf(stderr, " +%s", COURSE_STUDENTS[mate]);
    fprintf(stderr, ": %s%s%s%s, attempt %d, run %d", STATUSES[row->status],
            row->is_excused ? ", excused" : "", row->is_provisional ? ", provisional" : "",
            row->is_outdated ? ", outdated" : "", row->attempt, row->run);
    if (row->total != NONE)
        fprintf(stderr, ", %.2f + %.2f - %.2f = %.2f, rank %d", row->base / 100.0,
                row->bonus / 100.0, row->deductions / 100.0, row->total / 100.0, row->rank);
    for (int i = 0; i < CASES; i++)
        if (row->ranks[i].rank)
            fprintf(stderr, ", %s/%s %d of %d", COURSE_PROBLEMS[COURSE_CASES[i].problem],
                    COURSE_CASES[i].name, row->ranks[i].rank, row->ranks[i].field);
    for (int i = 0; i < TOPICS; i++)
        if (row->findings[i])
            fprintf(stderr, ", %s %s", COURSE_TOPICS[i].rule, COURSE_LEVELS[row->findings[i]]);
    for (int i = 0; i < row->attempt_count; i++)
        fprintf(stderr, "%s'%s'%s", i ? ", " : "; ", row->attempts[i].file_name.text,
                row->attempts[i].is_withdrawn ? " withdrawn" : "");
    fputc('\n', stderr);
}

void table_print(const char *title, const struct table *table)
{
    fprintf(stderr, "%s:\n", title);
    EACH_STUDENT (student, EVERYBODY)
        if (table->rows[student].is_shown)
            print_row(student, &table->rows[student]);
}
