#include "cli/grading_options.h"
#include "gradebook/decision.h"
#include "gradebook/proposals.h"
#include "sandbox/jail.h"
#include "scoreboard/scoreboard.h"

static int regrade(struct cli *cli)
{
    struct grading_options given = {0};
    const struct cli_option options[] = {GRADING_OPTIONS(given), {0}};
    SCOPED_RESULTS struct results results = {0};
    if (cli_parse(cli, options, 0, SIZE_MAX) ||
        cli_open_results(cli, given.results, RESULTS_GRADE, &results))
        return -1;
    SCOPED_LIST struct list students = {0};
    for (size_t i = 0; i < cli->operands.count; i++)
        if (decision_find_students(results.store, cli->operands.items[i], &students, &cli->err))
            return -1;
    SCOPED_JAIL struct jail jail = {0};
    struct grading grading;
    if (cli_plan_grading(cli, &given, &results, NULL, &jail, &grading))
        return -1;
    grading.regraded = &students;
    if (grading_run(&grading, &cli->err))
        return error_set(&cli->err, "%s\nThe grades stay as they were.", cli->err.text);
    if (scoreboard_write(&results, &cli->err))
        return -1;
    struct gradebook gradebook = cli_gradebook(cli, &results);
    return proposals_preview(&gradebook, &(struct list){0}, &cli->err);
}

COMMAND(regrade, "regrade", "[ID...]",
        "judge some students or all anew, and show what would change")
