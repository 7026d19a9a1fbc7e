#include "handout/handout.h"

#include <stdio.h>

#include "cli/cli.h"

static int handout(struct cli *cli)
{
    const char *output = NULL;
    const struct cli_option options[] = {
        {"output", "FILE", "the archive to write (ASSIGNMENT-handout.tar.gz)", &output, NULL},
        {0},
    };
    if (cli_parse(cli, options, 0, 0) || cli_load_assignment(cli, false))
        return -1;
    SCOPED_FREE char *archive =
        output ? xstrdup(output) : xasprintf("%s-handout.tar.gz", cli->assignment.name);
    if (handout_pack(&cli->course, &cli->assignment, archive, &cli->err))
        return -1;
    printf("Wrote %s\n", archive);
    return 0;
}

COMMAND(handout, "handout", "", "pack the starter and the checker that students get")
