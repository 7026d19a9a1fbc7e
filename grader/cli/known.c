#include "cli/grade_change.h"

#include "gradebook/known.h"

static int known(struct cli *cli)
{
    SCOPED_CHANGE struct change change = {.cli = cli};
    struct known_request request = {0};
    const struct cli_option options[] = {
        {"allowed", NULL, "students may use this code: leave it out", NULL, &request.is_allowed},
        UNDO_OPTION(change, "forget what was added as PATH"),
        {"no-sandbox", NULL, "read archives outside the sandbox", NULL, &request.no_sandbox},
        RESULTS_OPTION(change.results_path),
        BY_OPTION(change.actor),
        {0},
    };
    if (cli_parse(cli, options, 0, SIZE_MAX))
        return -1;
    if (!cli->operands.count && (change.undo || request.is_allowed))
        return error_set(&cli->err, "name a file or a folder");
    if (!cli->operands.count)
        return cli_open_results(cli, change.results_path, RESULTS_READ, &change.results)
                   ? -1
                   : known_print(change.results.store, &cli->err);
    if (change_begin(&change))
        return -1;
    request.added_by = change.actor.name;
    for (size_t i = 0; i < cli->operands.count; i++) {
        const char *path = cli->operands.items[i];
        if (change.undo ? known_remove(change.results.store, path, &change.report, &cli->err)
                        : known_add(&change.gradebook, &request, path, &change.report, &cli->err))
            return -1;
    }
    return change_finish(&change);
}

COMMAND(known, "known", "[PATH...]", "compare the class with earlier terms and public solutions")
