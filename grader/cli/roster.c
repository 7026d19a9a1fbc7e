#include <stdio.h>

#include "base/moment.h"
#include "cli/grade_change.h"
#include "cli/roster_options.h"
#include "course/policy.h"
#include "gradebook/arrivals.h"

static int show_roster(struct cli *cli, const char *path, const struct roster_options *options)
{
    if (cli_load_assignment(cli, false))
        return -1;
    const char *zone = policy_zone(&cli->assignment.config);
    SCOPED_ROSTER struct roster roster = {0};
    if (roster_read(&roster, path, options, &cli->assignment, &cli->err))
        return -1;
    for (size_t i = 0; i < roster.count; i++) {
        const struct roster_entry *entry = &roster.entries[i];
        SCOPED_FREE char *time = entry->has_time ? moment_text(entry->time, zone) : NULL;
        printf("%-12s %s", entry->id, entry->name);
        if (*entry->platform_id)
            printf("  (%s %s)", entry->platform, entry->platform_id);
        if (*entry->alias)
            printf("  (GitHub %s)", entry->alias);
        if (*entry->team)
            printf("  in the team %s", entry->team);
        printf("%s%s\n", time ? "  " : "", time ? time : "");
    }
    return 0;
}

static int run_roster(struct cli *cli)
{
    SCOPED_CHANGE struct change change = {.cli = cli};
    struct arrival arrival = {.roster_options.log = stderr};
    bool show = false;
    const struct cli_option options[] = {
        CHANGE_OPTIONS(change),
        ROSTER_OPTIONS(arrival.roster_options),
        {"show", NULL, "only show how the file is read", NULL, &show},
        {0},
    };
    if (cli_parse(cli, options, 1, 1))
        return -1;
    arrival.roster = cli->operands.items[0];
    if (show)
        return show_roster(cli, arrival.roster, &arrival.roster_options);
    if (change_open(&change))
        return -1;
    arrival.actor = change.actor;
    if (arrivals_take(&change.gradebook, &arrival, &cli->err))
        return -1;
    arrivals_report(change.results.store);
    return change_report(&change);
}

COMMAND(run_roster, "roster", "FILE", "replace the roster, and show who is missing or unknown")
