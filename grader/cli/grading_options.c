#include "cli/grading_options.h"

#include <stdio.h>
#include <unistd.h>

#include "base/shell.h"
#include "base/text.h"
#include "dispatch/local.h"
#include "dispatch/slurm/cluster.h"
#include "dispatch/worker_env.h"

int cli_plan_grading(struct cli *cli, const struct grading_options *given, struct results *results,
                     const char *const *secret, struct jail *jail, struct grading *grading)
{
    double jobs = 0, rounds = 2, drift = 15;
    if ((given->jobs && cli_number(cli, "--jobs", given->jobs, 1, 1024, &jobs)) ||
        (given->rounds && cli_number(cli, "--rounds", given->rounds, 1, 20, &rounds)) ||
        (given->drift && cli_number(cli, "--drift", given->drift, 0.1, 1000, &drift)) ||
        gradebook_check_policy(&cli->assignment, &cli->err))
        return -1;
    *grading = (struct grading){
        .course = &cli->course,
        .assignment = &cli->assignment,
        .results = results,
        .jail = given->no_sandbox ? NULL : jail,
        .secret = secret,
        .backend = given->backend,
        .executor = given->slurm ? &SLURM_EXECUTOR : &LOCAL_EXECUTOR,
        .slurm_options = given->slurm_options,
        .workers = (int)jobs,
        .rounds = given->no_timing ? 0 : (int)rounds,
        .drift = drift / 100,
    };
    if (!given->no_sandbox)
        return worker_env_open_jail(jail, &cli->course, results->path, secret, &cli->err);
    printf("Warning: there is no sandbox. Students' code can read and change all that you can.\n");
    return 0;
}

/* Make passes every option, and an empty value counts as none. */
void cli_remember_grading(const struct cli *cli, struct results *results)
{
    SCOPED_FREE char *folder = getcwd(NULL, 0);
    SCOPED_BUFFER struct buffer command = {0};
    buffer_add_text(&command, "cd ");
    shell_add_word(&command, folder ? folder : cli->course.root);
    buffer_add_text(&command, " && ");
    shell_add_word(&command, cli->course.program);
    for (int i = 0; i < cli->argc; i++) {
        if (i + 1 < cli->argc && text_starts(cli->argv[i], "--") && !*cli->argv[i + 1]) {
            i++;
            continue;
        }
        buffer_add_text(&command, " ");
        shell_add_word(&command, cli->argv[i]);
    }
    store_exec(results->store, "set_setting", BIND("key", "command_grade"),
               BIND("value", command.data));
}
