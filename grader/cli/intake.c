#include "intake/intake.h"
#include "cli/results_option.h"
#include "sandbox/jail.h"
#include "score/score.h"

static int run_intake(struct cli *cli)
{
    const char *results_option = NULL, *roster = NULL;
    bool no_sandbox = false;
    const struct cli_option options[] = {
        RESULTS_OPTION(results_option),
        {"roster", "FILE", "the class list, or the platform's gradebook", &roster, NULL},
        {"no-sandbox", NULL, "read a platform's zip outside the sandbox", NULL, &no_sandbox},
        {0},
    };
    if (cli_parse(cli, options, 1, 1) || cli_load_assignment(cli, true))
        return -1;
    struct error *err = &cli->err;
    SCOPED_FREE char *path = cli_results_path(cli, results_option);
    SCOPED_JAIL struct jail jail = {0};
    SCOPED_RESULTS struct results results = {0};
    if (score_check_policy(&cli->assignment, err) ||
        (!no_sandbox && jail_open(&jail, NULL, NULL, err)) ||
        results_open(&results, path, cli->assignment.name, RESULTS_CREATE, err) ||
        intake_scan(&results, &cli->course, &cli->assignment, no_sandbox ? NULL : &jail,
                    cli->operands.items[0], roster, err))
        return -1;
    return score_update(&results, &cli->assignment, err);
}

COMMAND(run_intake, "intake", "SUBMISSIONS", "record who handed in what, without grading it")
