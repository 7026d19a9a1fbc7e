#include <math.h>

#include "base/files.h"
#include "cli/results_option.h"
#include "scoreboard/export.h"

/* An export needs no assignment but for this key, which may be newer than the results. */
static char *stated_encoding(const struct cli *cli, const struct results *results)
{
    SCOPED_FREE char *name = results_setting(results, "assignment");
    SCOPED_FREE char *course = results_setting(results, "course");
    SCOPED_FREE char *path = xasprintf("%s/cases/%s/assignment.ini",
                                       folder_exists(course) ? course : cli->course_path, name);
    SCOPED(config_free) struct config config = {0};
    struct error ignored;
    config_load(path, &config, &ignored);
    const struct setting *key = section_setting(config_section(&config, "assignment"), "encoding");
    return xstrdup(key ? key->value : "");
}

static int export(struct cli *cli)
{
    const char *path = NULL, *out_of = NULL;
    struct export export = {.out_of = NAN};
    const struct cli_option options[] = {
        RESULTS_OPTION(path),
        {"insist", NULL, "export provisional grades too", NULL, &export.insist},
        {"column", "NAME", "the assignment in a Canvas gradebook", &export.column, NULL},
        {"columns", "LIST", "which are which, as in 'id=Matric'", &export.columns, NULL},
        {"part", "WORD", "total, bonus, or rest: all but the bonus (total)", &export.part, NULL},
        {"out-of", "POINTS", "scale so that full base points are worth this", &out_of, NULL},
        {"cap", NULL, "give nobody more than the gradebook's maximum", NULL, &export.cap},
        {"comments", NULL, "also put each derivation into Moodle's comments", NULL,
         &export.comments},
        {"output", "FILE", "the filled gradebook (RESULTS/exports/)", &export.output, NULL},
        {"id", "ID", "print one student's Gradescope or Autolab result", &export.student_id, NULL},
        {0},
    };
    SCOPED_RESULTS struct results results = {0};
    if (cli_parse(cli, options, 1, 2) ||
        (out_of && cli_number(cli, "--out-of", out_of, 0.01, 1e6, &export.out_of)) ||
        cli_open_results(cli, path, RESULTS_EXPORT, &results))
        return -1;
    export.platform = cli->operands.items[0];
    export.gradebook = cli->operands.items[1];
    SCOPED_FREE char *encoding = stated_encoding(cli, &results);
    export.encoding = encoding;
    return export_grades(&results, &export, &cli->err);
}

COMMAND(export, "export", "canvas|moodle GRADEBOOK, or gradescope|autolab",
        "fill in a platform's gradebook, or write its result files")
