#include "authoring/validate.h"
#include "base/files.h"
#include "cli/grading_options.h"
#include "sandbox/jail.h"

static int validate(struct cli *cli)
{
    struct grading_options given = {0};
    bool no_handout = false;
    const struct cli_option options[] = {
        RESULTS_OPTION(given.results),
        BACKEND_OPTION(given.backend),
        {"jobs", "N", "samples to work on at once (by cores and memory)", &given.jobs, NULL},
        {"no-timing", NULL, "leave the samples' speeds unchecked", NULL, &given.no_timing},
        {"no-handout", NULL, "do not build and try the handout", NULL, &no_handout},
        NO_SANDBOX_OPTION(given.no_sandbox),
        {0},
    };
    if (cli_parse(cli, options, 0, 0) || cli_load_assignment(cli, true))
        return -1;
    /* Always afresh, with a new secret, and apart from real results. */
    SCOPED_FREE char *real_results = cli_results_path(cli, given.results);
    SCOPED_FREE char *path = path_join(real_results, "validation");
    const char *secret[] = {real_results, NULL};
    folder_remove(path);

    SCOPED_RESULTS struct results results = {0};
    SCOPED_JAIL struct jail jail = {0};
    struct grading grading;
    if (results_open(&results, path, cli->assignment.name, RESULTS_CREATE, &cli->err) ||
        cli_plan_grading(cli, &given, &results, secret, &jail, &grading))
        return -1;
    store_exec(results.store, "set_setting", BIND("key", "samples"), BIND("value", "1"));
    return validate_assignment(&grading, no_handout, &cli->err);
}

COMMAND(validate, "validate", "", "check an assignment before it goes out")
