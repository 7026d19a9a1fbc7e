#include "cli/results_option.h"

#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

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
    bool only_samples = !results_exist(path) && folder_exists(samples);
    if (results_open(results, only_samples ? samples : path, cli->assignment_name, access,
                     &cli->err))
        return -1;
    if (access < RESULTS_CHANGE)
        return 0;
    SCOPED_FREE char *owner = results_setting(results, "assignment");
    cli->assignment_name = owner;
    int status = cli_load_assignment(cli, true);
    cli->assignment_name = cli->assignment.name;
    return status;
}

int cli_show(struct cli *cli, size_t fewest_ids,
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

struct gradebook cli_gradebook(struct cli *cli, struct results *results)
{
    return (struct gradebook){results, &cli->course, &cli->assignment};
}

int cli_identify(struct cli *cli, struct actor *actor)
{
    static char login[256];
    if (actor->reason && !text_is_utf8(actor->reason, strlen(actor->reason)))
        return error_set(&cli->err, "the reason is not UTF-8 text");
    if (actor->name)
        return 0;
    const struct passwd *user = getpwuid(geteuid());
    if (user)
        snprintf(login, sizeof login, "%s", user->pw_name);
    else
        snprintf(login, sizeof login, "user %u", geteuid());
    actor->name = login;
    return 0;
}
