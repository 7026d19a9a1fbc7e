#include <stdio.h>

#include "base/clock.h"
#include "base/files.h"
#include "cli/grading_options.h"
#include "cli/roster_options.h"
#include "dispatch/samples.h"
#include "gradebook/arrivals.h"
#include "sandbox/jail.h"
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
    return gradebook_print_warnings(results->store, err);
}

static int grade_into(struct cli *cli, const struct grading_options *given, struct results *results,
                      struct arrival arrival)
{
    SCOPED_JAIL struct jail jail = {0};
    struct grading grading;
    struct time_spent spent = {.start_ms = clock_ms()};
    struct gradebook gradebook = cli_gradebook(cli, results);
    const char *secret[] = {arrival.submissions ? arrival.submissions : arrival.roster,
                            arrival.roster, NULL};
    if (cli_plan_grading(cli, given, results, secret, &jail, &grading))
        return -1;
    grading.spent = &spent;
    cli_remember_grading(cli, results);
    arrival.jail = grading.jail;
    if (cli_identify(cli, &arrival.actor) || arrivals_take(&gradebook, &arrival, &cli->err))
        return -1;
    if (arrival.submissions || arrival.roster)
        arrivals_report(results->store);
    if (grading_run(&grading, &cli->err) == 0) {
        if (report(results, &cli->err))
            return -1;
        time_spent_print(&spent);
        return arrival.submissions ? arrivals_check_read(results->store, &cli->err) : 0;
    }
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
    return grade_into(cli, given, &results, (struct arrival){.submissions = packed});
}

/* Uploads are kept, so a class outlasts the drop folder's files. */
static int look_for_uploads(struct cli *cli, const char *results_path, bool *has_uploads)
{
    SCOPED_RESULTS struct results results = {0};
    if (!results_exist(results_path))
        return 0;
    if (results_open(&results, results_path, NULL, RESULTS_READ, &cli->err))
        return -1;
    *has_uploads = store_exec(results.store, "has_uploads");
    return store_check(results.store, &cli->err);
}

static int grade(struct cli *cli)
{
    struct grading_options given = {0};
    const char *submissions = NULL, *roster = NULL;
    struct roster_options reading = {.log = stderr};
    const struct cli_option options[] = {
        {"submissions", "PATH", "a folder, or a platform's zip (submissions)", &submissions, NULL},
        {"roster", "FILE", "the class as CSV, or the platform's gradebook", &roster, NULL},
        ROSTER_OPTIONS(reading),
        GRADING_OPTIONS(given),
        {0},
    };
    if (cli_parse(cli, options, 0, 0) || cli_load_assignment(cli, true))
        return -1;
    if (submissions && !file_exists(submissions))
        return error_errno(&cli->err, "cannot find the submissions '%s'", submissions);
    SCOPED_FREE char *drop = submissions ? xstrdup(submissions) : usual_drop_folder(cli);
    SCOPED_FREE char *path = cli_results_path(cli, given.results);
    bool empty = intake_is_empty(&cli->course, drop), has_uploads = false;
    if (empty && look_for_uploads(cli, path, &has_uploads))
        return -1;
    if (empty && !has_uploads)
        return grade_samples(cli, &given, drop, path);
    if (empty)
        printf("'%s' holds no submissions, so this grades the uploads that '%s' has kept.\n", drop,
               path);

    SCOPED_RESULTS struct results results = {0};
    if (results_open(&results, path, cli->assignment.name, RESULTS_CREATE, &cli->err))
        return -1;
    return grade_into(cli, &given, &results,
                      (struct arrival){.submissions = empty ? NULL : drop,
                                       .roster = roster,
                                       .roster_options = reading});
}

COMMAND(grade, "grade", "", "judge what is new, score and rank the class, and write the reports")
