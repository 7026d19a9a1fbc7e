/* The unpacker's half that runs in the sandbox. */
#include "intake/extract.h"
#include "cli/cli.h"

static int run_extract(struct cli *cli)
{
    if (cli_parse(cli, NULL, 4, 4))
        return -1;
    char **operands = cli->operands.items;
    double mode, bytes, files;
    if (cli_number(cli, "MODE", operands[1], EXTRACT_UPLOAD, EXTRACT_NAMES, &mode) ||
        cli_number(cli, "BYTES", operands[2], 1, 1e15, &bytes) ||
        cli_number(cli, "FILES", operands[3], 1, 1e15, &files))
        return -1;
    struct extraction asked = {(int)mode, operands[0], (int64_t)bytes, (int64_t)files};
    return extract_run(&asked, &cli->err);
}

COMMAND(run_extract, "extract", "FILE_NAME MODE BYTES FILES", NULL)
