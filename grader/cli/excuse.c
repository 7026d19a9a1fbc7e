#include "cli/grade_change.h"

#include "gradebook/adjustments.h"

static int excuse(struct cli *cli)
{
    SCOPED_CHANGE struct change change = {.cli = cli};
    const struct cli_option options[] = {
        UNDO_OPTION(change, "grade the student again"),
        CHANGE_OPTIONS(change),
        {0},
    };
    if (cli_parse(cli, options, 1, 1) || change_begin_with_reason(&change) ||
        adjustments_excuse(change.results.store, &change.actor, cli->operands.items[0],
                           !change.undo, &cli->err))
        return -1;
    return change_finish(&change);
}

COMMAND(excuse, "excuse", "ID|TEAM --reason TEXT", "excuse a student from the assignment")
