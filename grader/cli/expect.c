#include <stdio.h>

#include "authoring/expected.h"
#include "cli/results_option.h"

static int expect(struct cli *cli)
{
    const char *path = NULL;
    const struct cli_option options[] = {RESULTS_OPTION(path), {0}};
    SCOPED_RESULTS struct results results = {0};
    SCOPED_LIST struct list differences = {0};
    if (cli_parse(cli, options, 1, SIZE_MAX) ||
        cli_open_results(cli, path, RESULTS_CHANGE, &results) ||
        expected_compare(results.store, &cli->assignment, &cli->operands, &differences, &cli->err))
        return -1;
    for (size_t i = 0; i < differences.count; i++)
        puts(differences.items[i]);
    return differences.count > 0;
}

COMMAND(expect, "expect", "SAMPLE...", "list where graded samples differ from their expected.ini")
