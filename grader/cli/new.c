#include <stdio.h>

#include "authoring/start.h"
#include "cli/cli.h"

static int new_assignment(struct cli *cli)
{
    if (cli_parse(cli, NULL, 1, 1) ||
        course_open(&cli->course, cli->course_path, cli->cache_path, &cli->err) ||
        start_assignment(&cli->course, cli->operands.items[0], &cli->err))
        return -1;
    printf("These work as they are. Make them yours, and check them with:\n"
           "    make validate ASSIGNMENT=%s\n",
           cli->operands.items[0]);
    return 0;
}

COMMAND(new_assignment, "new", "NAME", "lay down a working problem and assignment to edit")
