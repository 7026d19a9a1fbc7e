#include "scoreboard/sendmail.h"

#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"
#include "sandbox/sandbox.h"

enum { WALL_MS = 120000, KEPT_BYTES = 500 };

char *sendmail_find(const char *named, struct error *err)
{
    const char *const usual[] = {"sendmail", "/usr/sbin/sendmail", "/usr/lib/sendmail"};
    for (size_t i = 0; i < (named ? 1 : COUNT(usual)); i++) {
        const char *name = named ? named : usual[i];
        char *path = strchr(name, '/') ? xstrdup(name) : path_search(name);
        if (path && !access(path, X_OK) && !folder_exists(path))
            return path;
        free(path);
    }
    (void)error_set(err,
                    "cannot find the program '%s'; name one with --sendmail, such as msmtp, or "
                    "mail from a machine that has it",
                    named ? named : usual[0]);
    return NULL;
}

/* -oi keeps a lone dot from ending the message. -odi delivers it in the foreground, where that is a
 * choice, since no child of a job survives it. */
enum delivery sendmail_run(const char *program, const char *from, const char *to, const char *path,
                           struct error *err)
{
    SCOPED_LIST struct list argv = {0};
    list_add(&argv, program, "-oi", "-odi", "-f", from, to);
    struct job job = {
        .argv = argv.items, .input = path, .wall_ms = WALL_MS, .kept_bytes = KEPT_BYTES};
    SCOPED_OUTCOME struct outcome outcome = {0};
    if (sandbox_run(&job, &outcome, err))
        return DELIVERY_REFUSED;
    if (outcome_succeeded(&outcome))
        return DELIVERY_ACCEPTED;
    SCOPED_FREE char *ending = outcome_describe(&outcome, &job);
    SCOPED_FREE char *said = text_from_bytes(buffer_text(&outcome.output), outcome.output.length);
    (void)error_set(err, "%s %s%s%.*s", program, ending, *said ? ": " : "",
                    (int)strcspn(said, "\n"), said);
    /* A script that wraps it reports a signal as 128 and its number. */
    return outcome.ending == ENDING_EXITED && outcome.code < 128 ? DELIVERY_REFUSED
                                                                 : DELIVERY_IN_DOUBT;
}
