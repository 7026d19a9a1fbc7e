#include <stdio.h>

#include "cli/grading_options.h"
#include "cli/roster_options.h"
#include "sandbox/jail.h"
#include "server/http.h"
#include "server/prepare.h"
#include "server/routes.h"
#include "server/scheduler.h"

/* RESULTS is one assignment's here as everywhere, so `make grade` can be given the same. */
static int choose_assignments(struct cli *cli, struct site *site, const char *results_option)
{
    if (!results_option && !cli->assignment_name)
        return site_add_course(site, &cli->err);
    SCOPED_FREE char *path = cli_results_path(cli, results_option);
    SCOPED_RESULTS struct results results = {0};
    if (cli->assignment_name || !results_exist(path)) {
        site_add(site, cli_assignment_name(cli), path);
        return 0;
    }
    if (results_open(&results, path, NULL, RESULTS_READ, &cli->err))
        return -1;
    SCOPED_FREE char *owner = results_setting(&results, "assignment");
    site_add(site, owner, path);
    return 0;
}

/* Opening a sandbox now shows at once whether this machine can make one. */
static int plan_judging(struct cli *cli, const struct grading_options *given,
                        const struct site *site, struct grading *grading)
{
    static const struct jail SOME_JAIL;
    SCOPED_JAIL struct jail jail = {0};
    if (cli_plan_grading(cli, given, &(struct results){.path = site->served[0].path},
                         (const char *[]){NULL}, &jail, grading))
        return -1;
    grading->jail = grading->jail ? &SOME_JAIL : NULL;
    return 0;
}

static int print_routes(void)
{
    SCOPED_BUFFER struct buffer text = {0};
    router_describe(&text);
    fputs(buffer_text(&text), stdout);
    return 0;
}

static int serve(struct cli *cli)
{
    struct grading_options given = {0};
    struct arrival arrival = {.roster_options.log = stderr};
    const char *port_text = "8080";
    bool routes = false, no_judging = false;
    const struct cli_option options[] = {
        {"port", "N", "to listen on; 0 for any that is free (8080)", &port_text, NULL},
        {"roster", "FILE", "the class as CSV, or the platform's gradebook", &arrival.roster, NULL},
        ROSTER_OPTIONS(arrival.roster_options),
        GRADING_OPTIONS(given),
        {"no-judging", NULL, "only take uploads, for `make grade` to judge", NULL, &no_judging},
        {"routes", NULL, "only list the routes, and who may ask each", NULL, &routes},
        {0},
    };
    struct error *err = &cli->err;
    double number;
    if (cli_parse(cli, options, 0, 0) || cli_number(cli, "--port", port_text, 0, 65535, &number))
        return -1;
    if (routes)
        return print_routes();
    SCOPED_SITE struct site site = {0};
    if (course_open(&cli->course, cli->course_path, cli->cache_path, err) ||
        site_open(&site, &cli->course, given.results ? given.results : "results", err) ||
        choose_assignments(cli, &site, given.results) || cli_identify(cli, &arrival.actor) ||
        prepare_site(&site, &arrival, err))
        return -1;
    struct grading grading;
    if (!no_judging && plan_judging(cli, &given, &site, &grading))
        return -1;
    SCOPED_SCHEDULER struct scheduler scheduler = {0};
    int port = (int)number, socket_fd = http_listen(&site, &port, err);
    if (socket_fd < 0 || site_record(&site, port, err) ||
        scheduler_start(&scheduler, &site, no_judging ? NULL : &grading, arrival.roster, err) ||
        site_connect(&site, err))
        return -1;
    SCOPED_FREE char *address = site_address(&site);
    printf("Serving on port %d, as %s/\n`cugrade links` prints everybody's personal link.\n", port,
           address);
    return http_serve(&site, socket_fd, scheduler.pipe_fd, err);
}

COMMAND(serve, "serve", "", "take uploads, judge them, and show students and staff their pages")
