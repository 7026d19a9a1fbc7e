/* appeals, appeal and answer. */
#include "cli/grade_change.h"

#include "gradebook/appeals.h"

static int appeals(struct cli *cli)
{
    return cli_show(cli, 0, appeals_print);
}

static int say(struct cli *cli,
               int (*record)(struct store *, const struct actor *, const char *, struct error *))
{
    SCOPED_CHANGE struct change change = {.cli = cli};
    const struct cli_option options[] = {CHANGE_OPTIONS(change), {0}};
    if (cli_parse(cli, options, 1, 1) || change_begin_with_reason(&change) ||
        record(change.results.store, &change.actor, change.amendment.student_id, &cli->err))
        return -1;
    return change_finish(&change);
}

static int appeal(struct cli *cli)
{
    return say(cli, appeals_enter);
}

static int answer(struct cli *cli)
{
    return say(cli, appeals_answer);
}

COMMAND(appeals, "appeals", "[ID]", "list the open appeals, or all of one student's")
COMMAND(appeal, "appeal", "ID --reason TEXT", "enter an appeal that came by other ways")
COMMAND(answer, "answer", "ID --reason TEXT", "answer a student's appeal")
