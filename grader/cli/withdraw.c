/* withdraw and move: for an attempt that should not count, or is somebody else's. */
#include "cli/grade_change.h"

static const char WHAT_FOLLOWS[] = "Adjustments, marks and findings that staff raised stay with "
                                   "the student. If anybody is pending "
                                   "now, the next `make grade` judges the attempt that counts.\n";

static int finish(struct change *change)
{
    buffer_add_text(&change->report, WHAT_FOLLOWS);
    return change_finish(change);
}

static int withdraw(struct cli *cli)
{
    SCOPED_CHANGE struct change change = {.cli = cli};
    const struct cli_option options[] = {
        ATTEMPT_OPTION(change),
        UNDO_OPTION(change, "let the attempt count again"),
        CHANGE_OPTIONS(change),
        {0},
    };
    if (cli_parse(cli, options, 1, 1))
        return -1;
    if (change.undo && !change.attempt_text)
        return error_set(&cli->err, "say which with --attempt N; `cugrade history ID` lists them");
    if (change_begin_with_reason(&change) ||
        amend_withdraw(change.results.store, &change.amendment, &cli->err))
        return -1;
    return finish(&change);
}

static int move(struct cli *cli)
{
    SCOPED_CHANGE struct change change = {.cli = cli};
    const char *to = NULL;
    const struct cli_option options[] = {
        {"to", "ID", "the student whose work it is", &to, NULL},
        ATTEMPT_OPTION(change),
        UNDO_OPTION(change, "give an attempt that was moved to ID back"),
        CHANGE_OPTIONS(change),
        {0},
    };
    if (cli_parse(cli, options, 1, 1))
        return -1;
    if (!to == !change.undo)
        return error_set(&cli->err, "say where it goes with either --to ID or --undo");
    if (change_begin_with_reason(&change) ||
        amend_move(change.results.store, &change.amendment, to, &cli->err))
        return -1;
    return finish(&change);
}

COMMAND(withdraw, "withdraw", "ID --attempt N --reason TEXT", "take an attempt out of the running")
COMMAND(move, "move", "ID --attempt N --to ID --reason TEXT", "give an attempt to its true owner")
