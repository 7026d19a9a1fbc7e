#include "cli/results_option.h"
#include "cli/roster_options.h"
#include "gradebook/arrivals.h"
#include "sandbox/jail.h"

static int run_intake(struct cli *cli)
{
    const char *results_option = NULL;
    struct arrival arrival = {.roster_options.log = stderr};
    bool no_sandbox = false;
    const struct cli_option options[] = {
        RESULTS_OPTION(results_option),
        {"roster", "FILE", "the class list, or the platform's gradebook", &arrival.roster, NULL},
        ROSTER_OPTIONS(arrival.roster_options),
        {"no-sandbox", NULL, "read a platform's zip outside the sandbox", NULL, &no_sandbox},
        REASON_OPTION(arrival.actor),
        BY_OPTION(arrival.actor),
        {0},
    };
    if (cli_parse(cli, options, 1, 1) || cli_load_assignment(cli, true) ||
        cli_identify(cli, &arrival.actor))
        return -1;
    struct error *err = &cli->err;
    SCOPED_FREE char *path = cli_results_path(cli, results_option);
    SCOPED_JAIL struct jail jail = {0};
    SCOPED_RESULTS struct results results = {0};
    struct gradebook gradebook = cli_gradebook(cli, &results);
    arrival.submissions = cli->operands.items[0];
    arrival.jail = no_sandbox ? NULL : &jail;
    if (gradebook_check_policy(&cli->assignment, err) ||
        (!no_sandbox && jail_open(&jail, NULL, NULL, err)) ||
        results_open(&results, path, cli->assignment.name, RESULTS_CREATE, err) ||
        arrivals_take(&gradebook, &arrival, err))
        return -1;
    arrivals_report(results.store);
    return arrivals_check_read(results.store, err);
}

COMMAND(run_intake, "intake", "SUBMISSIONS", "record who handed in what, without grading it")
