#include "cli/grade_change.h"

#include "gradebook/adjustments.h"

struct amount_options {
    const char *points, *percent, *factor;
};

static int read_amount(struct cli *cli, const struct amount_options *given, struct amount *amount)
{
    if (!!given->points + !!given->percent + !!given->factor != 1)
        return error_set(&cli->err, "say how much with one of --points, --percent and --factor");
    *amount = (struct amount){.unit = given->percent ? UNIT_PERCENT : UNIT_FACTOR};
    if (given->percent)
        return cli_number(cli, "--percent", given->percent, -100, 100, &amount->value);
    if (given->factor)
        return cli_number(cli, "--factor", given->factor, 0, 2, &amount->value);
    if (!amount_read(given->points, amount))
        return error_set(&cli->err, "--points is '%s', but must be a number such as 2.5 or -1",
                         given->points);
    return 0;
}

static int adjust(struct cli *cli)
{
    SCOPED_CHANGE struct change change = {.cli = cli};
    struct amount_options given = {0};
    const struct cli_option options[] = {
        {"points", "N", "to add, or if negative to take off", &given.points, NULL},
        {"percent", "N", "the same, of what the cases earned", &given.percent, NULL},
        {"factor", "X", "to multiply the total by, after all else", &given.factor, NULL},
        UNDO_OPTION(change, "take back the latest adjustment instead"),
        CHANGE_OPTIONS(change),
        {0},
    };
    struct amount amount = {0};
    if (cli_parse(cli, options, 1, 1) || (!change.undo && read_amount(cli, &given, &amount)))
        return -1;
    if (change.undo && (given.points || given.percent || given.factor))
        return error_set(&cli->err,
                         "--undo takes back the latest adjustment whole; give no amount");
    if (change_begin_with_reason(&change))
        return -1;
    struct store *store = change.results.store;
    const char *who = cli->operands.items[0];
    if (change.undo ? adjustments_undo(store, &change.actor, who, &cli->err)
                    : adjustments_add(store, &change.actor, who, amount, &cli->err))
        return -1;
    return change_finish(&change);
}

COMMAND(adjust, "adjust", "ID|TEAM --points N --reason TEXT", "add to a grade, or take from it")
