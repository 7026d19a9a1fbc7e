/* What the commands that change grades have in common:
 *
 *     SCOPED_CHANGE struct change change = {.cli = cli};
 *     if (cli_parse(...) || change_begin(&change))
 *         return -1;
 *     ...
 *     return change_finish(&change);
 *
 * A command that returns without finishing changes nothing. */
#ifndef CUGRADE_GRADE_CHANGE_H
#define CUGRADE_GRADE_CHANGE_H

#include "cli/results_option.h"

struct change {
    struct cli *cli;
    const char *results_path, *reason, *attempt_text; /* from the options */
    struct results results;
    char *student_id;
    int attempt; /* 0 for the one that counts */
};

#define SCOPED_CHANGE SCOPED(change_close)

// clang-format off
#define CHANGE_OPTIONS(change) \
    RESULTS_OPTION((change).results_path), \
    {"reason", "TEXT", "why; it is logged, and a student reads what concerns them", \
     &(change).reason, NULL}
#define ATTEMPT_OPTION(change) \
    {"attempt", "N", "its number in `cugrade history` (the one that counts)", \
     &(change).attempt_text, NULL}
// clang-format on

int change_begin(struct change *change);

/* The same for a change that needs a reason, and whose first operand is a student's id. */
int change_begin_for_student(struct change *change);

/* Scores afresh, commits, prints the differences and rewrites the reports. */
int change_finish(struct change *change);

void change_close(struct change *change);

#endif
