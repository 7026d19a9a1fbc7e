#include <stdio.h>

#include "base/files.h"
#include "cli/cli.h"
#include "cli/roster_options.h"
#include "intake/fetch.h"
#include "intake/names.h"

/* Returns whether it went well, or there was nothing to do. */
static bool fetch_and_tell(const struct fetch *fetch, const struct roster_entry *student)
{
    SCOPED_FREE char *commit = NULL;
    struct error why;
    bool failed = *student->url && fetch_student(fetch, student, &commit, &why);
    SCOPED_FREE char *words = name_printable(failed ? why.text : commit ? commit : "has no url");
    printf("%-12s %s%s\n", student->id, failed ? "failed: " : "", words);
    fflush(stdout);
    return !failed;
}

static int run_fetch(struct cli *cli)
{
    struct fetch fetch = {.folder = "submissions", .limits = &cli->assignment.limits};
    const char *limit = "120";
    struct roster_options reading = {.log = stderr};
    const struct cli_option options[] = {
        {"submissions", "DIR", "the drop folder (submissions)", &fetch.folder, NULL},
        {"seconds", "N", "how long one repository may take (120)", &limit, NULL},
        {"local", NULL, "allow urls that are paths on this machine", NULL, &fetch.allow_local},
        ROSTER_OPTIONS(reading),
        {0},
    };
    double seconds;
    if (cli_parse(cli, options, 1, 1) || cli_number(cli, "--seconds", limit, 0.1, 1e5, &seconds) ||
        cli_load_assignment(cli, false))
        return -1;
    fetch.wall_ms = seconds * 1000;
    const char *path = cli->operands.items[0];
    SCOPED_ROSTER struct roster roster = {0};
    SCOPED_FREE char *git = path_search("git");
    if (roster_read(&roster, path, &reading, &cli->assignment, &cli->err))
        return -1;
    if (!roster.has_urls)
        return error_set(&cli->err, "cannot fetch from '%s': it has no column headed url", path);
    if (!git)
        return error_set(&cli->err, "cannot find git; install it");
    size_t failures = 0;
    for (size_t i = 0; i < roster.count; i++)
        failures += !fetch_and_tell(&fetch, &roster.entries[i]);
    if (failures)
        printf("%zu of %zu could not be fetched.\n", failures, roster.count);
    return failures > 0;
}

COMMAND(run_fetch, "fetch", "ROSTER", "clone the roster's url column into the drop folder")
