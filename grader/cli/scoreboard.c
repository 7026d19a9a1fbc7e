#include "scoreboard/scoreboard.h"
#include "cli/results_option.h"

static int scoreboard(struct cli *cli)
{
    const char *path = NULL;
    const struct cli_option options[] = {RESULTS_OPTION(path), {0}};
    SCOPED_RESULTS struct results results = {0};
    if (cli_parse(cli, options, 0, 0) || cli_open_results(cli, path, RESULTS_READ, &results) ||
        scoreboard_rewrite_all(&results, &cli->err))
        return -1;
    scoreboard_print_table(&results, stdout);
    return store_check(results.store, &cli->err);
}

COMMAND(scoreboard, "scoreboard", "", "rewrite the reports from the database")
