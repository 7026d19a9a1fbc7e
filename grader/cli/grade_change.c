#include "cli/grade_change.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "score/decision.h"
#include "score/differences.h"
#include "score/score.h"
#include "scoreboard/scoreboard.h"

int change_begin(struct change *change)
{
    struct cli *cli = change->cli;
    if (change->reason && !text_is_utf8(change->reason, strlen(change->reason)))
        return error_set(&cli->err, "the reason is not UTF-8 text");
    if (cli_open_results(cli, change->results_path, RESULTS_CHANGE, &change->results))
        return -1;
    store_begin(change->results.store);
    differences_start(change->results.store);
    return store_check(change->results.store, &cli->err);
}

int change_begin_for_student(struct change *change)
{
    struct cli *cli = change->cli;
    if (!change->reason || !change->reason[strspn(change->reason, " ")])
        return error_set(&cli->err, "say why with --reason TEXT; the student will read it");
    double attempt = 0;
    if ((change->attempt_text &&
         cli_number(cli, "--attempt", change->attempt_text, 1, 1e6, &attempt)) ||
        change_begin(change))
        return -1;
    change->attempt = (int)attempt;
    change->student_id =
        decision_find_student(change->results.store, cli->operands.items[0], &cli->err);
    return change->student_id ? 0 : -1;
}

int change_finish(struct change *change)
{
    struct results *results = &change->results;
    struct error *err = &change->cli->err;
    if (score_update(results, &change->cli->assignment, err))
        return -1;
    SCOPED_BUFFER struct buffer report = {0};
    differences_describe(results->store, &report);
    if (store_commit(results->store, err))
        return -1;
    fputs(buffer_text(&report), stdout);
    if (score_print_warnings(results, err) || scoreboard_write(results, err))
        return error_set(err, "the change is made, but the reports are not up to date: %s",
                         err->text);
    return 0;
}

/* Closing the database rolls back whatever was not committed. */
void change_close(struct change *change)
{
    results_close(&change->results);
    free(change->student_id);
}
