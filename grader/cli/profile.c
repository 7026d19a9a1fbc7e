#include "cli/cli.h"
#include "selfcheck/tools.h"

static int profile(struct cli *cli)
{
    const char *src = NULL, *backend = NULL;
    const struct cli_option options[] = {SRC_OPTION(src), BACKEND_OPTION(backend), {0}};
    SCOPED_SOLUTION struct solution solution = {0};
    SCOPED_CHECKUP struct checkup checkup = {0};
    if (cli_parse(cli, options, 0, 0) || cli_load_assignment(cli, false) ||
        solution_open(&solution, &cli->course, &cli->assignment, src, &cli->err) ||
        checkup_open(&checkup, &cli->course, &cli->assignment, backend, &solution, false,
                     &cli->err))
        return -1;
    return tools_profile(&checkup, &cli->err);
}

COMMAND(profile, "profile", "", "run your solution under Nsight Compute")
