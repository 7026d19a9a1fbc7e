#include "scoreboard/term.h"
#include "base/files.h"
#include "cli/cli.h"

static int term(struct cli *cli)
{
    const char *output = "results/term";
    const struct cli_option options[] = {
        {"output", "DIR", "where the report goes (results/term)", &output, NULL},
        {0},
    };
    if (cli_parse(cli, options, 0, 1))
        return -1;
    const char *plan = cli->operands.count ? cli->operands.items[0] : "term.ini";
    if (!file_exists(plan))
        return error_set(&cli->err,
                         "there is no '%s'; write it, with a section like this for each "
                         "assignment:\n\n[assignment kth-attention]\nweight = 40",
                         plan);
    return term_write(plan, output, &cli->err);
}

COMMAND(term, "term", "[TERM.INI]", "add up each student's assignments, with weights")
