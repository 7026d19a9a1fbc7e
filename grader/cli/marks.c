#include "cli/grade_change.h"

#include <math.h>

#include "gradebook/marks.h"

static int marks(struct cli *cli)
{
    SCOPED_CHANGE struct change change = {.cli = cli};
    struct marks_file file = {.most = INFINITY};
    const char *most = NULL;
    const struct cli_option options[] = {
        {"column", "HEADING", "where the points are, and their label (points)", &file.column, NULL},
        {"columns", "LIST", "which are which, as in 'id=Matric,comment='", &file.columns, NULL},
        {"max", "N", "refuse a mark above this, as [marks] does for good", &most, NULL},
        RESULTS_OPTION(change.results_path),
        BY_OPTION(change.actor),
        {0},
    };
    if (cli_parse(cli, options, 1, 1) ||
        (most && cli_number(cli, "--max", most, 0, 1e6, &file.most)))
        return -1;
    file.path = cli->operands.items[0];
    if (change_begin(&change) ||
        marks_import(&change.gradebook, &change.actor, &file, &change.report, &cli->err))
        return -1;
    return change_finish(&change);
}

COMMAND(marks, "marks", "FILE", "import staff's marks and comments from CSV")
