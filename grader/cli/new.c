#include <stdio.h>

#include "authoring/compose.h"
#include "authoring/start.h"
#include "cli/style_option.h"

static int new_assignment(struct cli *cli)
{
    const char *from = NULL, *style_word = NULL;
    const struct cli_option options[] = {
        {"from", "LIST", "set these problems of `cugrade problems`, such as scan,sgemm", &from,
         NULL},
        STYLE_OPTION(style_word),
        {0},
    };
    enum function_style style;
    if (cli_parse(cli, options, 1, 1) || cli_style(cli, style_word, &style) ||
        course_open(&cli->course, cli->course_path, cli->cache_path, &cli->err))
        return -1;
    const char *name = cli->operands.items[0];
    SCOPED_LIST struct list problems = {0};
    list_split(&problems, from ? from : "", ", ");
    if (!problems.count && (from || style_word))
        return error_set(&cli->err, "name the problems, as in --from scan,sgemm");
    if (from ? compose_assignment(&cli->course, name, &problems, style, &cli->err)
             : start_assignment(&cli->course, name, &cli->err))
        return -1;
    printf("Make these yours, and check them with:\n    make validate ASSIGNMENT=%s\n", name);
    return 0;
}

COMMAND(new_assignment, "new", "NAME",
        "start an assignment, from the library or with a working problem to edit")
