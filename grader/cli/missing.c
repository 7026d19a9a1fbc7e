#include "cli/grade_change.h"

#include "gradebook/adjustments.h"

static int missing(struct cli *cli)
{
    SCOPED_CHANGE struct change change = {.cli = cli};
    bool all = false;
    const struct cli_option options[] = {
        {"all", NULL, "everybody who is pending and has no upload", NULL, &all},
        UNDO_OPTION(change, "hold the grade back again"),
        CHANGE_OPTIONS(change),
        {0},
    };
    if (cli_parse(cli, options, 0, 1))
        return -1;
    if (all == (cli->operands.count > 0) || (all && change.undo))
        return error_set(&cli->err, "name a student or a team%s", change.undo ? "" : ", or --all");
    if (all && !change.actor.reason)
        return error_set(&cli->err, "say why with --reason TEXT");
    if ((all ? change_begin(&change) : change_begin_with_reason(&change)) ||
        adjustments_missing(change.results.store, &change.actor,
                            all ? NULL : cli->operands.items[0], !change.undo, &cli->err))
        return -1;
    return change_finish(&change);
}

COMMAND(missing, "missing", "ID|TEAM|--all --reason TEXT",
        "say that somebody who is held back has handed in nothing")
