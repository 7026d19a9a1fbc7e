/* mark, comment, share and shares. */
#include "cli/grade_change.h"

#include <string.h>

#include "gradebook/comments.h"
#include "gradebook/marks.h"
#include "gradebook/shares.h"

static int mark(struct cli *cli)
{
    SCOPED_CHANGE struct change change = {.cli = cli};
    struct mark given = {.items = "", .points = "", .comment = ""};
    const struct cli_option options[] = {
        {"items", "LIST", "the rubric's that apply, or '" RUBRIC_NO_ITEM "'", &given.items, NULL},
        {"points", "N", "in place of what the items come to", &given.points, NULL},
        {"comment", "TEXT", "for the student to read", &given.comment, NULL},
        UNDO_OPTION(change, "take the mark away instead"),
        RESULTS_OPTION(change.results_path),
        BY_OPTION(change.actor),
        {0},
    };
    if (cli_parse(cli, options, 2, 2))
        return -1;
    if (change.undo == (*given.items || *given.points || *given.comment))
        return error_set(&cli->err, "give --items, --points or --comment, or else --undo alone");
    given.label = cli->operands.items[1];
    if (change_begin(&change) ||
        marks_give(&change.gradebook, &change.actor, cli->operands.items[0], &given, &change.report,
                   &cli->err))
        return -1;
    return change_finish(&change);
}

static int comment(struct cli *cli)
{
    SCOPED_CHANGE struct change change = {.cli = cli};
    const struct cli_option options[] = {
        {"text", "TEXT", "for the student to read after the release", &change.actor.reason, NULL},
        UNDO_OPTION(change, "take back the newest comment on that line instead"),
        RESULTS_OPTION(change.results_path),
        BY_OPTION(change.actor),
        {0},
    };
    if (cli_parse(cli, options, 2, 2))
        return -1;
    if (change.undo == (change.actor.reason != NULL))
        return error_set(&cli->err, "give either --text or --undo");
    char *place = cli->operands.items[1], *colon = strrchr(place, ':');
    double number;
    if (cli_number(cli, "the line", colon ? colon + 1 : place, 1, 1e9, &number) ||
        change_begin_for_student(&change))
        return -1;
    *(colon ? colon : place) = '\0';
    if ((change.undo ? comments_undo : comments_add)(
            change.results.store, &change.actor, change.amendment.student_id,
            (struct source_line){place, (int64_t)number}, &cli->err))
        return -1;
    return change_finish(&change);
}

static int give_one(struct change *change, const char *who)
{
    struct cli *cli = change->cli;
    struct store *store = change->results.store;
    if (cli->operands.count > 1)
        return error_set(&cli->err, "a student is in one share; name one marker");
    SCOPED_FREE char *id = decision_find_student(store, who, &cli->err);
    return id ? shares_give(store, &change->actor, id, cli->operands.items[0], &cli->err) : -1;
}

static int share(struct cli *cli)
{
    SCOPED_CHANGE struct change change = {.cli = cli};
    const char *who = NULL;
    bool afresh = false;
    const struct cli_option options[] = {
        {"student", "ID", "give just this student or team to the marker", &who, NULL},
        {"afresh", NULL, "also deal what is unmarked in their shares", NULL, &afresh},
        RESULTS_OPTION(change.results_path),
        BY_OPTION(change.actor),
        {0},
    };
    /* What is unmarked goes by the rubric, which may be newer than the grades. */
    if (cli_parse(cli, options, 1, SIZE_MAX) || change_begin(&change) ||
        gradebook_update(&change.gradebook, &cli->err))
        return -1;
    struct store *store = change.results.store;
    if ((who ? give_one(&change, who)
             : shares_deal(store, &change.actor, &cli->operands, afresh, &cli->err)) ||
        change_finish(&change))
        return -1;
    return shares_print(store, NULL, &cli->err);
}

static int shares(struct cli *cli)
{
    const char *path = NULL;
    const struct cli_option options[] = {RESULTS_OPTION(path), {0}};
    SCOPED_RESULTS struct results results = {0};
    if (cli_parse(cli, options, 0, 1) || cli_open_results(cli, path, RESULTS_READ, &results))
        return -1;
    return shares_print(results.store, cli->operands.count ? cli->operands.items[0] : NULL,
                        &cli->err);
}

COMMAND(mark, "mark", "ID|TEAM LABEL --items LIST", "give one mark, by the rubric or in points")
COMMAND(comment, "comment", "ID [FILE:]LINE --text TEXT", "comment on a line of source")
COMMAND(share, "share", "MARKER...", "deal the unmarked work out among markers")
COMMAND(shares, "shares", "[MARKER]", "show how far the marking has come")
