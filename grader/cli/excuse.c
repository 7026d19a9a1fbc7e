#include "cli/grade_change.h"

#include "score/decision.h"

static int excuse(struct cli *cli)
{
    SCOPED_CHANGE struct change change = {.cli = cli};
    bool undo = false;
    const struct cli_option options[] = {
        {"undo", NULL, "grade the student again", NULL, &undo},
        CHANGE_OPTIONS(change),
        {0},
    };
    if (cli_parse(cli, options, 1, 1) || change_begin_for_student(&change))
        return -1;
    decision_record(change.results.store, &(struct decision){.action = undo ? "unexcuse" : "excuse",
                                                             .student_id = change.student_id,
                                                             .reason = change.reason});
    return change_finish(&change);
}

COMMAND(excuse, "excuse", "ID --reason TEXT", "excuse a student from the assignment")
