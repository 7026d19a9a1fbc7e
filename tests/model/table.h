/* A class's grades, as the model expects them or as the views show them. Points are in hundredths.
 */
#ifndef MODEL_TABLE_H
#define MODEL_TABLE_H

#include "tests/model/course.h"

enum status { MISSING, PENDING, GRADED, BUILD_FAILED };

struct table_attempt {
    struct label file_name;
    int time, is_withdrawn;
};

struct table_row {
    bool is_shown;
    struct label id;
    unsigned team; /* the student and their team mates */
    int status, is_excused, is_provisional, is_outdated;
    int attempt, run; /* that count: from 1, or else 0; of the history, or else NONE */
    int base, bonus, deductions, total; /* total is NONE if there is none */
    int rank;
    struct model_rank ranks[CASES];
    enum level findings[TOPICS]; /* those that stand */
    struct table_attempt attempts[MOST];
    int attempt_count;

    /* Only from the views. */
    int entrant; /* its first member */
    int64_t submission_id, submission_ids[MOST];
    bool has_case[CASES], has_passed[CASES];
    double points[CASES];
};

struct table {
    struct table_row rows[STUDENTS];
};

/* Whether the rows differ in their grades, ranks or findings, and if so in what. The first may
 * leave is_provisional open, with NONE. */
bool table_grades_differ(const struct table_row *a, const struct table_row *b, struct label *what);

/* The same for all else: the id, the team, the attempts, and which attempt and run count. The first
 * may leave the id open, with "". */
bool table_sources_differ(const struct table_row *a, const struct table_row *b, struct label *what);

/* The total, or 0 if there is none. */
int table_worth(const struct table_row *row);

void table_print(const char *title, const struct table *table);

#endif
