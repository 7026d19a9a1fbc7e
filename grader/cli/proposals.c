/* diff, accept and discard: what becomes of the runs that regrade proposes. */
#include "cli/grade_change.h"

#include "gradebook/proposals.h"

static int diff(struct cli *cli)
{
    const char *path = NULL;
    const struct cli_option options[] = {RESULTS_OPTION(path), {0}};
    SCOPED_RESULTS struct results results = {0};
    if (cli_parse(cli, options, 0, SIZE_MAX) ||
        cli_open_results(cli, path, RESULTS_CHANGE, &results))
        return -1;
    struct gradebook gradebook = cli_gradebook(cli, &results);
    return proposals_preview(&gradebook, &cli->operands, &cli->err);
}

static int settle(struct cli *cli, bool accept)
{
    SCOPED_CHANGE struct change change = {.cli = cli};
    const struct cli_option options[] = {CHANGE_OPTIONS(change), {0}};
    if (cli_parse(cli, options, 0, SIZE_MAX) || change_begin(&change) ||
        proposals_settle(&change.gradebook, &change.actor, &cli->operands, accept, &cli->err))
        return -1;
    return change_finish(&change);
}

static int accept_runs(struct cli *cli)
{
    return settle(cli, true);
}

static int discard_runs(struct cli *cli)
{
    return settle(cli, false);
}

COMMAND(diff, "diff", "[ID...]", "show what a waiting regrade would change, for everybody")
COMMAND(accept_runs, "accept", "[ID...]", "let a waiting regrade count")
COMMAND(discard_runs, "discard", "[ID...]", "set a waiting regrade aside")
