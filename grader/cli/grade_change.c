#include "cli/grade_change.h"

#include <stdio.h>
#include <string.h>

#include "gradebook/differences.h"
#include "scoreboard/scoreboard.h"

int change_open(struct change *change)
{
    struct cli *cli = change->cli;
    change->gradebook = cli_gradebook(cli, &change->results);
    if (cli_identify(cli, &change->actor))
        return -1;
    return cli_open_results(cli, change->results_path, RESULTS_CHANGE, &change->results);
}

int change_begin(struct change *change)
{
    if (change_open(change))
        return -1;
    store_begin(change->results.store);
    differences_start(change->results.store);
    return store_check(change->results.store, &change->cli->err);
}

int change_begin_for_student(struct change *change)
{
    struct cli *cli = change->cli;
    double attempt = 0;
    if ((change->attempt_text &&
         cli_number(cli, "--attempt", change->attempt_text, 1, 1e6, &attempt)) ||
        change_begin(change))
        return -1;
    char *id = decision_find_student(change->results.store, cli->operands.items[0], &cli->err);
    change->amendment = (struct amendment){&change->actor, id, (int)attempt, change->undo};
    return id ? 0 : -1;
}

int change_begin_with_reason(struct change *change)
{
    const char *reason = change->actor.reason;
    if (!reason || !reason[strspn(reason, " ")])
        return error_set(&change->cli->err, "say why with --reason TEXT; the student will read it");
    return change_begin_for_student(change);
}

/* The reports come first: a reader such as `head` that stops reading ends this process. */
static int publish(struct change *change)
{
    struct error *err = &change->cli->err;
    int failed = scoreboard_write(&change->results, err);
    fputs(buffer_text(&change->report), stdout);
    if (failed)
        return error_set(err, "the change is made, but the reports are not up to date: %s",
                         err->text);
    return gradebook_print_warnings(change->results.store, err);
}

int change_finish(struct change *change)
{
    struct error *err = &change->cli->err;
    if (gradebook_update(&change->gradebook, err))
        return -1;
    differences_describe(change->results.store, &change->report);
    return store_commit(change->results.store, err) ? -1 : publish(change);
}

int change_report(struct change *change)
{
    differences_describe(change->results.store, &change->report);
    return publish(change);
}

/* Closing the database rolls back whatever was not committed. */
void change_close(struct change *change)
{
    results_close(&change->results);
    free((char *)change->amendment.student_id);
    buffer_free(&change->report);
}
