#include <stdio.h>

#include "base/files.h"
#include "cli/grading_options.h"
#include "dispatch/samples.h"
#include "intake/intake.h"
#include "sandbox/jail.h"
#include "score/score.h"
#include "scoreboard/scoreboard.h"

static char *usual_drop_folder(const struct cli *cli)
{
    SCOPED_FREE char *own = path_join("submissions", cli->assignment.name);
    return xstrdup(folder_exists(own) ? own : "submissions");
}

static int report(struct results *results, struct error *err)
{
    if (scoreboard_write(results, err))
        return -1;
    putchar('\n');
    scoreboard_print_table(results, stdout);
    return score_print_warnings(results, err);
}

/* `submissions` is NULL to take in nothing new. */
static int grade_into(struct cli *cli, const struct grading_options *given, struct results *results,
                      const char *submissions, const char *roster)
{
    SCOPED_JAIL struct jail jail = {0};
    struct grading grading;
    const char *secret[] = {submissions, roster, NULL};
    if (cli_plan_grading(cli, given, results, secret, &jail, &grading) ||
        (submissions && intake_scan(results, &cli->course, &cli->assignment, grading.jail,
                                    submissions, roster, &cli->err)))
        return -1;
    if (grading_run(&grading, &cli->err) == 0)
        return report(results, &cli->err);
    struct error later;
    report(results, &later);
    return error_set(&cli->err, "%s\nNo student is blamed for this. Grade again to carry on.",
                     cli->err.text);
}

static int grade_samples(struct cli *cli, const struct grading_options *given, const char *drop,
                         const char *results_path)
{
    SCOPED_FREE char *path = path_join(results_path, "samples");
    printf("'%s' holds no submissions, so this grades the sample class, apart from real results, "
           "in '%s'.\n",
           drop, path);
    SCOPED_RESULTS struct results results = {0};
    SCOPED_FREE char *packed = NULL;
    if (results_open(&results, path, cli->assignment.name, RESULTS_CREATE, &cli->err) ||
        !(packed = samples_pack(&cli->course, cli->assignment.name, results.path, &cli->err)))
        return -1;
    store_exec(results.store, "set_setting", BIND("key", "samples"), BIND("value", "1"));
    return grade_into(cli, given, &results, packed, NULL);
}

/* Uploads are kept, so pending work and patched copies outlast the drop folder's files. */
static bool has_work_left(const char *results_path)
{
    SCOPED_RESULTS struct results results = {0};
    struct error ignored;
    return !results_open(&results, results_path, NULL, RESULTS_READ, &ignored) &&
           store_exec(results.store, "has_unjudged_submissions");
}

static int grade(struct cli *cli)
{
    struct grading_options given = {0};
    const char *submissions = NULL, *roster = NULL;
    const struct cli_option options[] = {
        {"submissions", "PATH", "a folder, or a platform's zip (submissions)", &submissions, NULL},
        {"roster", "FILE", "the class as CSV, or the platform's gradebook", &roster, NULL},
        GRADING_OPTIONS(given),
        {0},
    };
    if (cli_parse(cli, options, 0, 0) || cli_load_assignment(cli, true))
        return -1;
    if (submissions && !file_exists(submissions))
        return error_errno(&cli->err, "cannot find the submissions '%s'", submissions);
    SCOPED_FREE char *drop = submissions ? xstrdup(submissions) : usual_drop_folder(cli);
    SCOPED_FREE char *path = cli_results_path(cli, given.results);
    bool empty = intake_is_empty(&cli->course, drop);
    if (empty && !has_work_left(path))
        return grade_samples(cli, &given, drop, path);

    SCOPED_RESULTS struct results results = {0};
    if (results_open(&results, path, cli->assignment.name, RESULTS_CREATE, &cli->err))
        return -1;
    return grade_into(cli, &given, &results, empty ? NULL : drop, roster);
}

COMMAND(grade, "grade", "", "judge what is new, score and rank the class, and write the reports")
