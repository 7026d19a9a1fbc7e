#include <stdio.h>
#include <string.h>

#include "base/files.h"
#include "base/scratch.h"
#include "base/text.h"
#include "cli/cli.h"
#include "cli/roster_options.h"
#include "intake/fetch.h"
#include "intake/intake.h"
#include "intake/names.h"
#include "sandbox/jail.h"

struct fetching {
    struct fetch fetch;
    bool no_sandbox;
    size_t count, failures;
};

static void fetch_and_tell(struct fetching *fetching, const char *who,
                           const struct repository *repository)
{
    SCOPED_FREE char *commit = NULL;
    struct error why;
    bool failed = *repository->url && fetch_repository(&fetching->fetch, repository, &commit, &why);
    SCOPED_FREE char *words = name_printable(failed ? why.text : commit ? commit : "has no url");
    printf("%-12s %s%s\n", who, failed ? "failed: " : "", words);
    fflush(stdout);
    fetching->count++;
    fetching->failures += failed;
}

static void fetch_roster(struct fetching *fetching, const struct roster *roster)
{
    for (size_t i = 0; i < roster->count; i++) {
        const struct roster_entry *student = &roster->entries[i];
        SCOPED_FREE char *name = fetch_folder_name(student);
        fetch_and_tell(fetching, student->id,
                       &(struct repository){student->url, student->branch, name, false});
    }
}

/* A scan finds the links wherever grading would. It keeps its copies in results of its own. */
static int fetch_links(struct cli *cli, struct fetching *fetching, const char *submissions)
{
    struct error *err = &cli->err;
    SCOPED_SCRATCH struct scratch scratch = {0};
    SCOPED_RESULTS struct results results = {0};
    SCOPED_JAIL struct jail jail = {0};
    SCOPED_SCAN_RESULT struct scan_result found = {0};
    struct directory nobody = directory_in(&found.arena);
    struct intake intake = {&results, &cli->course, &cli->assignment,
                            fetching->no_sandbox ? NULL : &jail};
    if (scratch_make(&scratch, err) || (intake.jail && jail_open(&jail, NULL, NULL, err)) ||
        results_open(&results, scratch.path, cli->assignment.name, RESULTS_CREATE, err) ||
        intake_scan(&intake, &nobody, submissions, &found, err))
        return -1;
    for (size_t i = 0; i < found.upload_count; i++) {
        const struct upload *upload = &found.uploads[i];
        const char *page = path_name(upload->name.origin);
        if (!upload->link)
            continue;
        SCOPED_FREE char *name = xasprintf("%.*s", (int)(strlen(page) - strlen(".html")), page);
        fetch_and_tell(fetching, name, &(struct repository){upload->link, "", name, true});
    }
    for (size_t i = 0; i < found.note_count; i++)
        if (text_equal(found.notes[i].kind, NOTE_UNREAD))
            return error_set(err, "cannot read '%s': %s", found.notes[i].subject,
                             found.notes[i].detail);
    return 0;
}

static int run_fetch(struct cli *cli)
{
    struct fetching fetching = {.fetch.limits = &cli->assignment.limits};
    struct fetch *fetch = &fetching.fetch;
    const char *limit = "120", *submissions = NULL;
    struct roster_options reading = {.log = stderr};
    const struct cli_option options[] = {
        {"submissions", "PATH", "the drop folder, or Canvas's zip (submissions)", &submissions,
         NULL},
        {"seconds", "N", "how long one repository may take (120)", &limit, NULL},
        {"local", NULL, "allow urls that are paths on this machine", NULL, &fetch->allow_local},
        {"no-sandbox", NULL, "read Canvas's zip outside the sandbox", NULL, &fetching.no_sandbox},
        ROSTER_OPTIONS(reading),
        {0},
    };
    double seconds;
    if (cli_parse(cli, options, 0, 1) || cli_number(cli, "--seconds", limit, 0.1, 1e5, &seconds) ||
        cli_load_assignment(cli, false))
        return -1;
    fetch->wall_ms = seconds * 1000;
    const char *path = cli->operands.count ? cli->operands.items[0] : "";
    bool is_download = folder_exists(path) || name_is_archive(path);
    submissions = submissions ? submissions : is_download ? path : "submissions";
    const char *linking = is_download ? path : submissions;
    SCOPED_FREE char *beside = intake_fetched_folder(submissions), *git = path_search("git");
    fetch->folder = file_exists(submissions) && !folder_exists(submissions) ? beside : submissions;
    SCOPED_ROSTER struct roster roster = {0};
    if (*path && !is_download && roster_read(&roster, path, &reading, &cli->assignment, &cli->err))
        return -1;
    if (!git)
        return error_set(&cli->err, "cannot find git; install it");
    if (roster.has_urls)
        fetch_roster(&fetching, &roster);
    else if ((is_download || file_exists(linking)) && fetch_links(cli, &fetching, linking))
        return -1;
    if (!fetching.count && roster.count)
        return error_set(&cli->err,
                         "cannot fetch from '%s': it has no column headed url, and '%s' has no "
                         "link from Canvas",
                         path, linking);
    if (!fetching.count)
        return error_set(&cli->err,
                         "cannot fetch from '%s': it has no link from Canvas; name a roster with "
                         "a column headed url",
                         linking);
    if (fetching.failures)
        printf("%zu of %zu could not be fetched.\n", fetching.failures, fetching.count);
    return fetching.failures > 0;
}

COMMAND(run_fetch, "fetch", "[ROSTER|DOWNLOAD]",
        "clone the roster's url column, or the links in Canvas's download")
