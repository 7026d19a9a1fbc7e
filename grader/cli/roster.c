#include <stdio.h>

#include "base/moment.h"
#include "cli/grade_change.h"
#include "course/policy.h"
#include "gradebook/arrivals.h"
#include "intake/roster.h"

static int show_roster(struct cli *cli, const char *path)
{
    if (cli_load_assignment(cli, false))
        return -1;
    const char *zone = policy_zone(&cli->assignment.config);
    SCOPED_ROSTER struct roster roster = {0};
    if (roster_read(&roster, path, zone, &cli->err))
        return -1;
    for (size_t i = 0; i < roster.count; i++) {
        const struct roster_entry *entry = &roster.entries[i];
        SCOPED_FREE char *time = entry->has_time ? moment_text(entry->time, zone) : NULL;
        printf("%-12s %s", entry->id, entry->name);
        if (*entry->platform_id)
            printf("  (%s %s)", entry->platform, entry->platform_id);
        if (*entry->team)
            printf("  in the team %s", entry->team);
        printf("%s%s\n", time ? "  " : "", time ? time : "");
    }
    return 0;
}

static int run_roster(struct cli *cli)
{
    SCOPED_CHANGE struct change change = {.cli = cli};
    bool show = false;
    const struct cli_option options[] = {
        CHANGE_OPTIONS(change),
        {"show", NULL, "only show how the file is read", NULL, &show},
        {0},
    };
    if (cli_parse(cli, options, 1, 1))
        return -1;
    const char *path = cli->operands.items[0];
    if (show)
        return show_roster(cli, path);
    if (change_open(&change) ||
        arrivals_take(&change.gradebook, &(struct arrival){.roster = path, .actor = change.actor},
                      &cli->err))
        return -1;
    arrivals_report(change.results.store);
    return change_report(&change);
}

COMMAND(run_roster, "roster", "FILE", "replace the roster, and show who is missing or unknown")
