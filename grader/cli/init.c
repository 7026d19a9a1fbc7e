#include <stdio.h>

#include "authoring/start.h"
#include "base/files.h"
#include "cli/cli.h"

static int init(struct cli *cli)
{
    if (cli_parse(cli, NULL, 0, 1))
        return -1;
    const char *root = cli->operands.count ? cli->operands.items[0] : cli->course_path;
    if (folder_make(root, &cli->err) || course_open(&cli->course, root, cli->cache_path, &cli->err))
        return -1;
    /* A colleague's clone of a course lacks nothing but the link. */
    SCOPED_FREE char *makefile = path_join(root, "Makefile");
    bool had_makefile = file_exists(makefile);
    const char *name = cli->assignment_name;
    if (start_course(&cli->course, name || had_makefile ? name : CLI_FIRST_ASSIGNMENT, &cli->err))
        return -1;
    if (had_makefile)
        printf("'%s' is linked to this cugrade. Its Makefile is as it was.\n", cli->course.root);
    else
        printf("'%s' is a course now. Try `make doctor` there, and then `make grade`.\n",
               cli->course.root);
    return 0;
}

COMMAND(init, "init", "[FOLDER]", "start a course, with its own copy of an assignment to edit")
