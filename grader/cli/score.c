#include "cli/grade_change.h"

static int score(struct cli *cli)
{
    SCOPED_CHANGE struct change change = {.cli = cli};
    const struct cli_option options[] = {RESULTS_OPTION(change.results_path), {0}};
    if (cli_parse(cli, options, 0, 0) || change_begin(&change))
        return -1;
    return change_finish(&change);
}

COMMAND(score, "score", "", "work the grades out again after a change of points or deadlines")
