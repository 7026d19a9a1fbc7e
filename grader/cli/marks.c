#include "cli/grade_change.h"

#include "score/marks.h"

static int marks(struct cli *cli)
{
    SCOPED_CHANGE struct change change = {.cli = cli};
    const char *column = NULL;
    const struct cli_option options[] = {
        {"column", "HEADING", "where the points are, and their label (points)", &column, NULL},
        RESULTS_OPTION(change.results_path),
        {0},
    };
    if (cli_parse(cli, options, 1, 1) || change_begin(&change) ||
        marks_import(change.results.store, cli->operands.items[0], column, &cli->err))
        return -1;
    return change_finish(&change);
}

COMMAND(marks, "marks", "FILE", "import staff's marks and comments from CSV")
