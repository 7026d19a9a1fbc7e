#include "cli/grade_change.h"

#include "score/decision.h"

static int adjust(struct cli *cli)
{
    SCOPED_CHANGE struct change change = {.cli = cli};
    const char *points = "";
    const struct cli_option options[] = {
        {"points", "N", "to add, or if negative to take off", &points, NULL},
        CHANGE_OPTIONS(change),
        {0},
    };
    struct decision decision = {.action = "adjust", .subject = "adjustment"};
    if (cli_parse(cli, options, 1, 1) ||
        cli_number(cli, "--points", points, -1e6, 1e6, &decision.points) ||
        change_begin_for_student(&change))
        return -1;
    decision.student_id = change.student_id;
    decision.reason = change.reason;
    decision_record(change.results.store, &decision);
    return change_finish(&change);
}

COMMAND(adjust, "adjust", "ID --points N --reason TEXT", "add points to a grade, or take some off")
