/* raise, confirm and dismiss. */
#include "cli/grade_change.h"

#include "score/rulings.h"

static int raise_finding(struct cli *cli)
{
    SCOPED_CHANGE struct change change = {.cli = cli};
    struct decision finding = {.problem = "", .subject = "staff"};
    const struct cli_option options[] = {
        {"problem", "NAME", "the one that it concerns (the whole assignment)", &finding.problem,
         NULL},
        {"rule", "WORD", "its name, and its key in [deductions] (staff)", &finding.subject, NULL},
        CHANGE_OPTIONS(change),
        {0},
    };
    if (cli_parse(cli, options, 2, 2) || change_begin_for_student(&change))
        return -1;
    finding.student_id = change.student_id;
    finding.severity = cli->operands.items[1];
    finding.reason = change.reason;
    if (rulings_raise(change.results.store, &finding, &cli->err))
        return -1;
    return change_finish(&change);
}

static int decide(struct cli *cli, const char *action)
{
    SCOPED_CHANGE struct change change = {.cli = cli};
    const struct cli_option options[] = {ATTEMPT_OPTION(change), CHANGE_OPTIONS(change), {0}};
    if (cli_parse(cli, options, 2, 2) || change_begin_for_student(&change))
        return -1;
    const struct decision ruling = {
        .action = action, .student_id = change.student_id, .reason = change.reason};
    if (rulings_decide(change.results.store, &ruling, cli->operands.items[1], change.attempt,
                       &cli->err))
        return -1;
    return change_finish(&change);
}

static int confirm(struct cli *cli)
{
    return decide(cli, "confirm");
}

static int dismiss(struct cli *cli)
{
    return decide(cli, "dismiss");
}

COMMAND(raise_finding, "raise", "ID violation|review|deduction --reason TEXT",
        "raise a finding by hand")
COMMAND(confirm, "confirm", "ID [PROBLEM/]RULE --reason TEXT",
        "uphold a finding; one that was up for review becomes a violation")
COMMAND(dismiss, "dismiss", "ID [PROBLEM/]RULE --reason TEXT",
        "set a finding aside, so that it costs nothing")
