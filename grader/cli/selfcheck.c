#include "selfcheck/selfcheck.h"
#include "cli/cli.h"
#include "course/cases.h"
#include "selfcheck/sanitize.h"

static int selfcheck(struct cli *cli)
{
    const char *src = NULL, *backend = NULL, *id = NULL, *pattern = NULL;
    bool verbose = false, sanitize = false;
    const struct cli_option options[] = {
        SRC_OPTION(src),
        BACKEND_OPTION(backend),
        {"id", "ID", "your student id, where cases differ by student", &id, NULL},
        {"case", "PATTERN", "only the cases whose PROBLEM/NAME fits", &pattern, NULL},
        {"verbose", NULL, "also show times, errors and the nvcc command", NULL, &verbose},
        {"sanitize", NULL, "also run compute-sanitizer", NULL, &sanitize},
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
    if (checkup_judge(&checkup, &cli->err))
        return -1;
    int unclean = sanitize && !checkup.result.detail ? sanitize_run(&checkup, &cli->err) : 0;
    if (unclean < 0)
        return -1;
    return !checkup_conclude(&checkup) || unclean;
}

COMMAND(selfcheck, "selfcheck", "", "check your solution on the public cases")
