/* feedback and mail. */
#include <string.h>

#include "cli/results_option.h"
#include "scoreboard/feedback_zip.h"
#include "scoreboard/mail.h"

static int feedback(struct cli *cli)
{
    const char *path = NULL, *output = NULL;
    bool insist = false;
    const struct cli_option options[] = {
        RESULTS_OPTION(path),
        {"insist", NULL, "pack provisional grades too", NULL, &insist},
        {"output", "FILE", "the zip (RESULTS/exports/PLATFORM-feedback.zip)", &output, NULL},
        {0},
    };
    SCOPED_RESULTS struct results results = {0};
    if (cli_parse(cli, options, 1, 1) || cli_open_results(cli, path, RESULTS_EXPORT, &results))
        return -1;
    return feedback_zip_write(&results, cli->operands.items[0], insist, output, &cli->err);
}

static int mail(struct cli *cli)
{
    const char *path = NULL;
    bool record = false;
    struct actor actor = {0};
    SCOPED_LIST struct list only = {0};
    struct mailing mailing = {.only = &only};
    const struct cli_option options[] = {
        {"from", "ADDRESS", "the sender, to whom students reply", &mailing.from, NULL},
        {"send", NULL, "send the messages; without it this is a dry run", NULL, &mailing.send},
        {"note", "TEXT", "words of your own, to open each message", &mailing.note, NULL},
        {"insist", NULL, "mail provisional grades too", NULL, &mailing.insist},
        {"changed", NULL, "mail again those whose total has changed", NULL, &mailing.changed},
        {"again", NULL, "mail the students that are named, in any case", NULL, &mailing.again},
        {"record", NULL, "only list what was sent", NULL, &record},
        {"sendmail", "PROGRAM", "in place of the machine's sendmail", &mailing.sendmail, NULL},
        RESULTS_OPTION(path),
        BY_OPTION(actor),
        {0},
    };
    SCOPED_RESULTS struct results results = {0};
    if (cli_parse(cli, options, 0, SIZE_MAX) || cli_identify(cli, &actor) ||
        cli_open_results(cli, path, RESULTS_EXPORT, &results))
        return -1;
    if (record)
        return mail_print_record(results.store, &cli->err);
    if (mailing.again && !cli->operands.count)
        return error_set(&cli->err, "--again needs the ids of the students to mail again");
    if (mailing.note && !text_is_utf8(mailing.note, strlen(mailing.note)))
        return error_set(&cli->err, "the note is not UTF-8 text");
    for (size_t i = 0; i < cli->operands.count; i++)
        if (decision_find_students(results.store, cli->operands.items[i], &only, &cli->err))
            return -1;
    mailing.sent_by = actor.name;
    return mail_feedback(&results, &mailing, &cli->err);
}

COMMAND(feedback, "feedback", "canvas|moodle",
        "pack the students' pages for a platform to take back")
COMMAND(mail, "mail", "[ID...] --from ADDRESS", "e-mail each student their feedback, once")
