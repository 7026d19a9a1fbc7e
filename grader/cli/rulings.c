/* raise, confirm and dismiss. */
#include "cli/grade_change.h"

#include "gradebook/rulings.h"

static int raise_finding(struct cli *cli)
{
    SCOPED_CHANGE struct change change = {.cli = cli};
    const char *problem = "", *rule = "staff";
    const struct cli_option options[] = {
        {"problem", "NAME", "the one that it concerns (the whole assignment)", &problem, NULL},
        {"rule", "WORD", "its name, and its key in [deductions] (staff)", &rule, NULL},
        CHANGE_OPTIONS(change),
        {0},
    };
    if (cli_parse(cli, options, 2, 2) || change_begin_with_reason(&change))
        return -1;
    if (rulings_raise(change.results.store, &change.actor, change.amendment.student_id, problem,
                      rule, cli->operands.items[1], &cli->err))
        return -1;
    return change_finish(&change);
}

static int decide(struct cli *cli, enum decision_action action)
{
    SCOPED_CHANGE struct change change = {.cli = cli};
    const struct cli_option options[] = {ATTEMPT_OPTION(change), CHANGE_OPTIONS(change), {0}};
    if (cli_parse(cli, options, 2, 2) || change_begin_with_reason(&change))
        return -1;
    if (rulings_decide(change.results.store, &change.actor, change.amendment.student_id, action,
                       cli->operands.items[1], change.amendment.attempt, &cli->err))
        return -1;
    return change_finish(&change);
}

static int confirm(struct cli *cli)
{
    return decide(cli, DECISION_CONFIRM);
}

static int dismiss(struct cli *cli)
{
    return decide(cli, DECISION_DISMISS);
}

COMMAND(raise_finding, "raise", "ID violation|review|deduction --reason TEXT",
        "raise a finding by hand")
COMMAND(confirm, "confirm", "ID [PROBLEM/]RULE --reason TEXT",
        "uphold a finding; one that was up for review becomes a violation")
COMMAND(dismiss, "dismiss", "ID [PROBLEM/]RULE --reason TEXT",
        "set a finding aside, so that it costs nothing")
