#include "cli/grade_change.h"

#include "gradebook/extensions.h"

static int extend(struct cli *cli)
{
    SCOPED_CHANGE struct change change = {.cli = cli};
    const char *until = NULL;
    const struct cli_option options[] = {
        {"until", "TIME", "their own deadline, or a length such as '3 days'", &until, NULL},
        UNDO_OPTION(change, "take back the latest extension instead"),
        CHANGE_OPTIONS(change),
        {0},
    };
    if (cli_parse(cli, options, 1, 1))
        return -1;
    if (!until == !change.undo)
        return error_set(&cli->err, "give either --until TIME or --undo");
    const char *who = cli->operands.items[0];
    if (change_begin_with_reason(&change) ||
        (until ? extensions_grant(&change.gradebook, &change.actor, who, until, &cli->err)
               : extensions_undo(change.results.store, &change.actor, who, &cli->err)))
        return -1;
    return change_finish(&change);
}

COMMAND(extend, "extend", "ID|TEAM --until TIME --reason TEXT", "give a student their own deadline")
