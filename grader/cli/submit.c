#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "cli/cli.h"
#include "selfcheck/hand_in.h"
#include "selfcheck/pack.h"

static int check_identity(const char *id, const char *name, struct error *err)
{
    if (!id || !name)
        return error_set(
            err, "say who you are, as in: make submit ID=16337001 NAME='Li Lei'\n"
                 "If the course has a server, give your personal link: make submit LINK=URL");
    if (strpbrk(id, "-/ \t\n") || *id == '.')
        return error_set(err, "the id '%s' may not hold a space, a dash or a slash", id);
    if (strpbrk(name, "/\n") || !text_is_utf8(name, strlen(name)))
        return error_set(err, "the name '%s' must be UTF-8, without a slash", name);
    return 0;
}

/* Whatever goes wrong here is a warning: the archive is written, and the deadline may be near. */
static void check_archive(struct cli *cli, const char *archive, const char *id, const char *backend,
                          bool verbose)
{
    SCOPED_SOLUTION struct solution packed = {0};
    SCOPED_CHECKUP struct checkup checkup = {0};
    struct error *err = &cli->err;
    int failed = solution_open(&packed, &cli->course, &cli->assignment, archive, err);
    packed.student = id;
    if (failed ||
        checkup_open(&checkup, &cli->course, &cli->assignment, backend, &packed, verbose, err) ||
        checkup_judge(&checkup, err))
        printf("Warning: the archive could not be checked: %s\n", err->text);
    else if (!checkup_conclude(&checkup))
        printf("Warning: %s\n",
               checkup_is_starter(&checkup)
                   ? "this is the unchanged starter, or as good as: it would earn no points."
                   : "the archive does not pass every public case.");
    printf("Hand in %s\n", archive);
}

/* The server checks it, so this needs no toolkit. */
static int submit_by_link(struct cli *cli, const char *link, const char *src)
{
    SCOPED_FREE char *trimmed = text_trim(link);
    SCOPED_SOLUTION struct solution solution = {0};
    const struct assignment *assignment = &cli->assignment;
    if (hand_in_check_link(trimmed, &cli->err) || cli_load_assignment(cli, false) ||
        solution_open(&solution, &cli->course, assignment, src, &cli->err) ||
        pack_solution(&solution, assignment, assignment->name, &cli->err))
        return -1;
    SCOPED_FREE char *archive = xasprintf("%s.tar.gz", assignment->name);
    return hand_in(trimmed, assignment->name, archive, &cli->err);
}

static int submit(struct cli *cli)
{
    const char *src = NULL, *backend = NULL, *id = NULL, *name = NULL;
    const char *link = getenv("CUGRADE_LINK");
    bool verbose = false;
    const struct cli_option options[] = {
        {"id", "ID", "your student id, or a team's as ID1+ID2", &id, NULL},
        {"name", "NAME", "your name", &name, NULL},
        {"link", "URL", "hand it in with your personal link ($CUGRADE_LINK)", &link, NULL},
        SRC_OPTION(src),
        BACKEND_OPTION(backend),
        {"verbose", NULL, "also show times, errors and the nvcc command", NULL, &verbose},
        {0},
    };
    SCOPED_SOLUTION struct solution solution = {0};
    if (cli_parse(cli, options, 0, 0))
        return -1;
    if (link && *link)
        return submit_by_link(cli, link, src);
    if (check_identity(id, name, &cli->err) || cli_load_assignment(cli, false) ||
        solution_open(&solution, &cli->course, &cli->assignment, src, &cli->err))
        return -1;
    SCOPED_FREE char *stem = xasprintf("%s-%s", id, name);
    SCOPED_FREE char *archive = xasprintf("%s.tar.gz", stem);
    if (pack_solution(&solution, &cli->assignment, stem, &cli->err))
        return -1;
    /* Where cases differ by student, a team gets those of its first id. */
    SCOPED_FREE char *first_id = xasprintf("%.*s", (int)strcspn(id + 1, "+") + 1, id);
    check_archive(cli, archive, first_id, backend, verbose);
    return 0;
}

COMMAND(submit, "submit", "", "pack your solution and check it, or hand it in to the server")
