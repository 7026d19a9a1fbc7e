#include <stdio.h>

#include "authoring/library.h"
#include "cli/style_option.h"
#include "declared/oracle_sources.h"
#include "declared/student_sources.h"

static void print_starter(const struct declaration *declaration, enum function_style style)
{
    SCOPED_LIST struct list includes = {0};
    SCOPED_BUFFER struct buffer starter = {0};
    student_sources_includes(declaration, &includes);
    student_sources_starter(declaration, style == STYLE_DEVICE, &starter);
    SCOPED_FREE char *lines = list_join(&includes, "\n");
    printf("#include \"../tester/utils.h\"\n\n%s\n\n%s", lines, starter.data);
}

static int problems(struct cli *cli)
{
    const char *style_word = NULL, *folder = NULL;
    const struct cli_option options[] = {
        STYLE_OPTION(style_word),
        {"sources", "DIR", "write its declared.h there instead, for an editor or a linter", &folder,
         NULL},
        {0},
    };
    enum function_style style;
    if (cli_parse(cli, options, 0, 1) || cli_style(cli, style_word, &style) ||
        course_open(&cli->course, cli->course_path, cli->cache_path, &cli->err))
        return -1;
    if (!cli->operands.count) {
        library_print(&cli->course);
        return 0;
    }
    SCOPED_DECLARED_FOLDER struct declared_folder problem = {0};
    SCOPED_LIST struct list files = {0};
    if (declared_folder_open(&problem, &cli->course, cli->operands.items[0], &cli->err))
        return -1;
    if (folder)
        return oracle_sources_write(&problem.declaration, folder, &files, &cli->err);
    print_starter(&problem.declaration, style);
    return 0;
}

COMMAND(problems, "problems", "[NAME]", "list the library's problems, or print one's starter")
