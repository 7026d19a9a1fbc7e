#include <stdio.h>

#include "base/files.h"
#include "cli/cli.h"
#include "compile/source.h"
#include "intake/names.h"
#include "intake/unpack.h"
#include "sandbox/jail.h"

static int make_empty_folder(const char *path, struct error *err)
{
    SCOPED_LIST struct list names = {0};
    if (folder_make(path, err) || folder_list(path, &names, err))
        return -1;
    return names.count ? error_set(err, "cannot unpack into '%s': it is not empty", path) : 0;
}

static void say(const char *what, const char *text)
{
    SCOPED_FREE char *printable = name_printable(text);
    printf("%s: %s\n", what, printable);
}

static int run_unpack(struct cli *cli)
{
    bool no_sandbox = false;
    const char *name = NULL;
    const struct cli_option options[] = {
        {"name", "FILE", "what it was handed in as (the upload's own name)", &name, NULL},
        {"no-sandbox", NULL, "read the archive outside the sandbox", NULL, &no_sandbox},
        {0},
    };
    if (cli_parse(cli, options, 2, 2) || cli_load_assignment(cli, false))
        return -1;
    const char *upload = cli->operands.items[0], *folder = cli->operands.items[1];
    SCOPED_JAIL struct jail jail = {0};
    SCOPED_UNPACKED struct unpacked unpacked = {0};
    SCOPED_FREE char *found = NULL;
    if ((!no_sandbox && jail_open(&jail, NULL, NULL, &cli->err)) ||
        make_empty_folder(folder, &cli->err) ||
        unpack_upload(&cli->course, no_sandbox ? NULL : &jail, &cli->assignment.limits, upload,
                      name ? name : path_name(upload), folder, &unpacked, &cli->err))
        return -1;
    if (!unpacked.rejection &&
        source_locate(folder, &cli->assignment, &found, &unpacked.rejection, &cli->err))
        return -1;
    if (unpacked.rejection) {
        say("rejected", unpacked.rejection);
        return 1;
    }
    say("source", found);
    if (unpacked.wrong_format)
        say("format", "not a gzipped tar named .tar.gz");
    for (size_t i = 0; i < unpacked.links.count; i++)
        say("link", unpacked.links.items[i]);
    return 0;
}

COMMAND(run_unpack, "unpack", "UPLOAD DIR",
        "unpack one upload as grading does, and name its source")
