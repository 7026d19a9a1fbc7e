#include <stdio.h>

#include "base/files.h"
#include "base/text.h"
#include "cli/results_option.h"
#include "scoreboard/sources.h"

static int sources(struct cli *cli)
{
    const char *path = NULL, *output = NULL;
    const struct cli_option options[] = {
        RESULTS_OPTION(path),
        {"output", "DIR", "where they go (RESULTS/exports/sources)", &output, NULL},
        {0},
    };
    SCOPED_RESULTS struct results results = {0};
    if (cli_parse(cli, options, 0, 0) || cli_open_results(cli, path, RESULTS_READ, &results) ||
        course_open(&cli->course, cli->course_path, cli->cache_path, &cli->err))
        return -1;
    SCOPED_FREE char *assignment = results_setting(&results, "assignment");
    SCOPED_FREE char *starter = course_find(&cli->course, "kernels", assignment, &cli->err);
    SCOPED_FREE char *usual = path_join(results.path, "exports/sources");
    output = output ? output : usual;
    size_t count;
    if (!starter || sources_export(&results, starter, output, &count, &cli->err))
        return -1;
    printf("Wrote the sources of %zu submission%s to %s. In that folder, run one of:\n"
           "  java -jar jplag.jar -l cpp -bc starter.cpp submissions\n"
           "  moss -l cc -b starter.cpp submissions/*.cpp\n"
           "  dolos run -l cpp info.csv\n",
           count, text_plural(count), output);
    return 0;
}

COMMAND(sources, "sources", "", "export the sources, less the starter, for JPlag, MOSS or Dolos")
