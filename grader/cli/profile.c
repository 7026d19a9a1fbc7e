#include "cli/cli.h"
#include "course/cases.h"
#include "selfcheck/profiling.h"

static int profile(struct cli *cli)
{
    const char *src = NULL, *backend = NULL, *id = NULL, *pattern = NULL;
    bool verbose = false;
    const struct cli_option options[] = {
        SRC_OPTION(src),
        BACKEND_OPTION(backend),
        {"id", "ID", "your student id, where cases differ by student", &id, NULL},
        {"case", "PATTERN", "choose among the cases whose PROBLEM/NAME fits", &pattern, NULL},
        {"verbose", NULL, "show every kernel and line", NULL, &verbose},
        {0},
    };
    SCOPED_SOLUTION struct solution solution = {0};
    SCOPED_CHECKUP struct checkup checkup = {0};
    if (cli_parse(cli, options, 0, 0) || cli_load_assignment(cli, false) ||
        (pattern && cases_select(&cli->assignment, pattern, &cli->err)) ||
        solution_open(&solution, &cli->course, &cli->assignment, src, &cli->err))
        return -1;
    solution.student = id;
    if (checkup_open(&checkup, &cli->course, &cli->assignment, backend, &solution, verbose,
                     &cli->err))
        return -1;
    if (pattern)
        checkup_pick(&checkup, &cli->assignment);
    return profiling_run(&checkup, &cli->err);
}

COMMAND(profile, "profile", "", "say why your solution is slow, with or without a GPU")
