/* explain, history and findings. */
#include "cli/results_option.h"

#include "gradebook/decision.h"
#include "gradebook/explain.h"

static int show(struct cli *cli, size_t fewest_ids,
                int (*print)(struct results *, const char *, struct error *))
{
    const char *path = NULL;
    const struct cli_option options[] = {RESULTS_OPTION(path), {0}};
    SCOPED_RESULTS struct results results = {0};
    if (cli_parse(cli, options, fewest_ids, 1) ||
        cli_open_results(cli, path, RESULTS_READ, &results))
        return -1;
    if (!cli->operands.count)
        return print(&results, NULL, &cli->err);
    SCOPED_FREE char *id = decision_find_student(results.store, cli->operands.items[0], &cli->err);
    return id ? print(&results, id, &cli->err) : -1;
}

static int explain(struct cli *cli)
{
    return show(cli, 1, explain_grade);
}

static int history(struct cli *cli)
{
    return show(cli, 0, explain_history);
}

static int findings(struct cli *cli)
{
    return show(cli, 0, explain_findings);
}

COMMAND(explain, "explain", "ID", "derive each point of a student's grade")
COMMAND(history, "history", "[ID]", "list a student's attempts and runs, and what staff decided")
COMMAND(findings, "findings", "[ID]", "list violations, deductions and what is up for review")
