/* release and rerank. */
#include "cli/grade_change.h"

#include <stdio.h>

#include "gradebook/release.h"

static int hold_ranks(struct cli *cli,
                      int (*decide)(const struct gradebook *, const struct actor *, struct error *))
{
    SCOPED_CHANGE struct change change = {.cli = cli};
    const struct cli_option options[] = {CHANGE_OPTIONS(change), {0}};
    if (cli_parse(cli, options, 0, 0) || change_begin(&change) ||
        decide(&change.gradebook, &change.actor, &cli->err) || change_finish(&change))
        return -1;
    puts("These ranks are now held: no regrade or late arrival lowers anybody else.");
    return 0;
}

static int release(struct cli *cli)
{
    return hold_ranks(cli, release_grades);
}

static int rerank(struct cli *cli)
{
    return hold_ranks(cli, release_rerank);
}

COMMAND(release, "release", "", "hold the ranks, so that later changes lower nobody else")
COMMAND(rerank, "rerank", "", "rank a released class afresh, which may lower grades")
