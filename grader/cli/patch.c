#include "cli/grade_change.h"

#include <stdio.h>

#include "intake/intake.h"
#include "score/decision.h"

static int patch(struct cli *cli)
{
    SCOPED_CHANGE struct change change = {.cli = cli};
    const struct cli_option options[] = {ATTEMPT_OPTION(change), CHANGE_OPTIONS(change), {0}};
    if (cli_parse(cli, options, 2, 2) || change_begin_for_student(&change))
        return -1;
    const char *path = cli->operands.items[1];
    struct decision decision = {
        .action = "patch", .student_id = change.student_id, .reason = change.reason};
    int64_t added;
    if (decision_find_attempt(change.results.store, change.student_id, change.attempt,
                              &decision.original_id, &cli->err) ||
        intake_add_patch(&change.results, &cli->assignment, decision.original_id, path, &added,
                         &cli->err))
        return -1;
    decision_record(change.results.store, &decision);
    if (change_finish(&change))
        return -1;
    puts("The next `make grade` judges the patched copy, under the original's time.");
    return 0;
}

COMMAND(patch, "patch", "ID PATH --reason TEXT", "put a mended copy in the place of an attempt")
