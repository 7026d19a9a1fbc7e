#include "cli/grade_change.h"

#include "sandbox/jail.h"

static int patch(struct cli *cli)
{
    SCOPED_CHANGE struct change change = {.cli = cli};
    bool no_sandbox = false;
    const struct cli_option options[] = {
        ATTEMPT_OPTION(change),
        UNDO_OPTION(change, "take the latest patch back; give no PATH"),
        {"no-sandbox", NULL, "read the student's archive outside the sandbox", NULL, &no_sandbox},
        CHANGE_OPTIONS(change),
        {0},
    };
    if (cli_parse(cli, options, 1, 2))
        return -1;
    const char *path = cli->operands.items[1];
    if (!path != change.undo)
        return error_set(&cli->err, "name either the mended file, folder or archive, or --undo");
    SCOPED_JAIL struct jail jail = {0};
    bool unpacks = path && !no_sandbox && !intake_patch_is_whole(path);
    if ((unpacks && jail_open(&jail, NULL, NULL, &cli->err)) || change_begin_with_reason(&change) ||
        amend_patch(&change.gradebook, &change.amendment, path, unpacks ? &jail : NULL, &cli->err))
        return -1;
    if (path)
        buffer_add_text(
            &change.report,
            "The next `make grade` judges the patched copy, under the original's time.\n");
    return change_finish(&change);
}

COMMAND(patch, "patch", "ID PATH --reason TEXT", "put a mended copy in the place of an attempt")
