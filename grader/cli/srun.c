#include <unistd.h>

#include "cli/cli.h"
#include "dispatch/slurm/request.h"

static int srun(struct cli *cli)
{
    const char *backend = NULL, *more = NULL;
    const struct cli_option options[] = {
        BACKEND_OPTION(backend),
        {"slurm-options", "TEXT", "more options for srun", &more, NULL},
        {0},
    };
    SCOPED_SLURM_REQUEST struct slurm_request request = {0};
    if (cli_parse(cli, options, 1, SIZE_MAX) || cli_load_assignment(cli, false) ||
        slurm_require("srun", &cli->err) ||
        slurm_request_read(&request, &cli->assignment, backend, more, &cli->err))
        return -1;
    SCOPED_LIST struct list argv = {0};
    list_add(&argv, "srun", "--job-name=cugrade");
    list_extend(&argv, &request.options);
    list_add(&argv, cli->course.program);
    list_extend(&argv, &cli->operands);
    execvp(argv.items[0], argv.items);
    return error_errno(&cli->err, "cannot start srun");
}

COMMAND(srun, "srun", "-- COMMAND [OPTION...]", "run a command such as selfcheck on a Slurm node")
