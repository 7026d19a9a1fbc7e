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
#include "gradebook/amendments.h"

struct change {
    struct cli *cli;
    const char *results_path, *attempt_text; /* from the options, as are the next two */
    struct actor actor;
    bool undo;
    struct results results;
    struct gradebook gradebook;
    struct amendment amendment; /* the first operand's student, and --attempt */
    struct buffer report;       /* printed before the differences, once the change is made */
};

#define SCOPED_CHANGE SCOPED(change_close)

// clang-format off
#define CHANGE_OPTIONS(change) \
    RESULTS_OPTION((change).results_path), \
    REASON_OPTION((change).actor), \
    BY_OPTION((change).actor)
#define ATTEMPT_OPTION(change) \
    {"attempt", "N", "its number in `cugrade history` (the one that counts)", \
     &(change).attempt_text, NULL}
#define UNDO_OPTION(change, help) {"undo", NULL, help, NULL, &(change).undo}
// clang-format on

/* Opens the results, and starts no transaction. */
int change_open(struct change *change);

/* The same, and starts one. */
int change_begin(struct change *change);

/* The same for a change whose first operand is a student's id, and for one that needs a reason. */
int change_begin_for_student(struct change *change);
int change_begin_with_reason(struct change *change);

/* Scores afresh, commits, and then does what change_report does. */
int change_finish(struct change *change);

/* Prints the differences and the warnings, and brings the reports up to date. */
int change_report(struct change *change);

void change_close(struct change *change);

#endif
