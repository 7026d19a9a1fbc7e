#include <inttypes.h>
#include <stdio.h>

#include "base/moment.h"
#include "cli/grade_change.h"
#include "course/policy.h"

static void print_attempt(struct query *row, const char *zone)
{
    SCOPED_FREE char *time = query_is_null(row, "submitted_at")
                                 ? xstrdup(query_int(row, "marked_late") ? "late" : "no time")
                                 : moment_text(query_int(row, "submitted_at"), zone);
    const char *commit = query_text(row, "commit_id"), *patch = query_text(row, "patch");
    printf("%-12s %2" PRId64 "  %-24s %-9s %s%s%s%.12s%s%s\n", query_text(row, "student_id"),
           query_int(row, "number"), time, query_text(row, "time_source"),
           query_int(row, "withdrawn") ? "withdrawn: " : "", query_text(row, "origin"),
           *commit ? " at " : "", commit, *patch ? ", patched: " : "", patch);
}

static int list_attempts(struct cli *cli, const char *results_path)
{
    SCOPED_RESULTS struct results results = {0};
    if (cli_open_results(cli, results_path, RESULTS_READ, &results))
        return -1;
    SCOPED_FREE char *id = NULL, *zone = results_setting(&results, "zone");
    if (cli->operands.count &&
        !(id = decision_find_student(results.store, cli->operands.items[0], &cli->err)))
        return -1;
    SCOPED_QUERY struct query *rows =
        store_query(results.store, "list_received", BIND("student_id", id));
    while (query_next(rows))
        print_attempt(rows, *zone ? zone : "UTC");
    return store_check(results.store, &cli->err);
}

static int set_time(struct change *change)
{
    struct cli *cli = change->cli;
    int64_t moment;
    if (change_begin_for_student(change) ||
        moment_parse(cli->operands.items[1], policy_zone(&cli->assignment.config), &moment,
                     &cli->err) ||
        amend_time(change->results.store, &change->amendment, moment, &cli->err))
        return -1;
    return change_finish(change);
}

static int run_received(struct cli *cli)
{
    SCOPED_CHANGE struct change change = {.cli = cli};
    const struct cli_option options[] = {
        CHANGE_OPTIONS(change),
        {"attempt", "N", "the one that TIME is for (the latest)", &change.attempt_text, NULL},
        {0},
    };
    if (cli_parse(cli, options, 0, 2))
        return -1;
    return cli->operands.count == 2 ? set_time(&change) : list_attempts(cli, change.results_path);
}

COMMAND(run_received, "received", "[ID [TIME]]", "list attempts, or say when one was handed in")
