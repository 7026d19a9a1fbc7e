/* explain, history and findings. */
#include "cli/results_option.h"

#include "gradebook/explain.h"

static int explain(struct cli *cli)
{
    return cli_show(cli, 1, explain_grade);
}

static int history(struct cli *cli)
{
    return cli_show(cli, 0, explain_history);
}

static int findings(struct cli *cli)
{
    return cli_show(cli, 0, explain_findings);
}

COMMAND(explain, "explain", "ID", "derive each point of a student's grade")
COMMAND(history, "history", "[ID]", "list a student's attempts and runs, and what staff decided")
COMMAND(findings, "findings", "[ID]", "list violations, deductions and what is up for review")
