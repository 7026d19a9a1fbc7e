#include "cli/results_option.h"

#include "base/files.h"

char *cli_results_path(const struct cli *cli, const char *option)
{
    return option ? xstrdup(option) : path_join("results", cli_assignment_name(cli));
}

int cli_open_results(struct cli *cli, const char *option, enum results_access access,
                     struct results *results)
{
    SCOPED_FREE char *path = cli_results_path(cli, option);
    SCOPED_FREE char *samples = path_join(path, "samples");
    SCOPED_FREE char *database = path_join(path, "grades.db");
    bool only_samples = !file_exists(database) && folder_exists(samples);
    if (results_open(results, only_samples ? samples : path, cli->assignment_name, access,
                     &cli->err))
        return -1;
    if (access == RESULTS_READ)
        return 0;
    SCOPED_FREE char *owner = results_setting(results, "assignment");
    cli->assignment_name = owner;
    int status = cli_load_assignment(cli, true);
    cli->assignment_name = cli->assignment.name;
    return status;
}
