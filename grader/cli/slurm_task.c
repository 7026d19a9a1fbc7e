/* What slurm/follow.c submits. */
#include "cli/cli.h"
#include "dispatch/slurm/node.h"

static int slurm_task(struct cli *cli)
{
    double number;
    if (cli_parse(cli, NULL, 3, 3) || cli_load_assignment(cli, true) ||
        cli_number(cli, "the job's number", cli->operands.items[2], 0, 1e6, &number))
        return -1;
    return node_run(&cli->course, &cli->assignment, cli->operands.items[0], cli->operands.items[1],
                    (size_t)number, &cli->err);
}

COMMAND(slurm_task, "slurm-task", "RESULTS BATCH JOB", NULL)
