#include "selfcheck/hand_in.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/scratch.h"
#include "base/text.h"
#include "sandbox/sandbox.h"

enum { MOST_TRIES = 5, PAUSE_S = 1, MOST_REPLY_BYTES = 1 << 20 };
enum { DONE = 200, UNDER_WAY = 202, RECEIVED = 303, BAD_GATEWAY = 502, GATEWAY_TIMEOUT = 504 };

static const char BEFORE_TOKEN[] = "/link/";

struct answer {
    int status; /* 0 if there is none */
    char *text, *location;
};

static void answer_free(struct answer *answer)
{
    free(answer->text);
    free(answer->location);
    *answer = (struct answer){0};
}

int hand_in_check_link(const char *link, struct error *err)
{
    const char *token = strstr(link, BEFORE_TOKEN);
    token = token ? token + strlen(BEFORE_TOKEN) : "";
    if ((!text_starts(link, "https://") && !text_starts(link, "http://")) || !*token ||
        token[strspn(token, "0123456789abcdef")])
        return error_set(err, "LINK must be all of your personal link, as the staff sent it: "
                              "https://HOST/link/ and then digits and letters");
    SCOPED_FREE char *curl = path_search("curl");
    return curl ? 0 : error_set(err, "handing in by LINK needs curl; install it, or use a browser");
}

/* `form` is NULL for a GET. */
static int ask_once(const char *folder, const char *url, const char *form, struct answer *answer,
                    struct error *err)
{
    SCOPED_FREE char *headers = xasprintf("@%s/headers", folder);
    SCOPED_FREE char *reply = path_join(folder, "reply");
    SCOPED_LIST struct list argv = {0};
    list_add(&argv, "curl", "--disable", "--silent", "--show-error", "--globoff",
             "--connect-timeout", "20", "--speed-time", "90", "--header", headers, "--output",
             reply, "--write-out", "%{http_code} %{redirect_url}", "--url", url);
    if (form)
        list_add(&argv, "--form", form);
    SCOPED_OUTCOME struct outcome outcome = {0};
    SCOPED_BUFFER struct buffer body = {0};
    answer_free(answer);
    if (file_write(reply, "", 0, err) ||
        sandbox_run(&(struct job){.argv = argv.items}, &outcome, err) ||
        file_read_start(reply, MOST_REPLY_BYTES, &body, err))
        return -1;
    const char *said = buffer_text(&outcome.output), *failure = strstr(said, "curl: ");
    if (!outcome_succeeded(&outcome)) {
        answer->text = xstrdup(failure ? failure : said);
        answer->text[strcspn(answer->text, "\n")] = '\0';
        return 0;
    }
    char *rest;
    answer->status = (int)strtol(said, &rest, 10);
    answer->location = text_trim(rest);
    /* A page is a proxy's, and says no more than its status. */
    answer->text = *buffer_text(&body) == '<' || !body.length
                       ? xasprintf("the server answered with the status %d", answer->status)
                       : text_from_bytes(body.data, body.length);
    return 0;
}

/* The server may be restarting. It takes the same file twice for one upload. */
static int ask(const char *folder, const char *url, const char *form, struct answer *answer,
               struct error *err)
{
    for (int tries = 1; !ask_once(folder, url, form, answer, err); tries++) {
        bool is_away =
            !answer->status || (answer->status >= BAD_GATEWAY && answer->status <= GATEWAY_TIMEOUT);
        if (!is_away || tries == MOST_TRIES)
            return 0;
        sleep(tries * PAUSE_S);
    }
    return -1;
}

/* Each answer is the receipt, an empty line, and what there is to say so far. */
static void follow(const char *folder, const char *receipt)
{
    SCOPED(answer_free) struct answer answer = {0};
    SCOPED_FREE char *shown = NULL;
    struct error err;
    while (!ask(folder, receipt, NULL, &answer, &err) &&
           (answer.status == DONE || answer.status == UNDER_WAY)) {
        const char *news = strstr(answer.text, "\n\n");
        news = news ? news + 2 : answer.text;
        if (!shown || !text_equal(shown, news))
            fputs(shown ? news : answer.text, stdout);
        free(shown);
        shown = xstrdup(news);
        if (answer.status == DONE)
            return;
        sleep(PAUSE_S);
    }
    printf("It is handed in, but its verdicts cannot be read just now: %s\nLook at %s\n",
           answer.text ? answer.text : err.text, receipt);
}

int hand_in(const char *link, const char *assignment, const char *archive, struct error *err)
{
    const char *end = strstr(link, BEFORE_TOKEN);
    SCOPED_FREE char *page = xasprintf("%.*s/a/%s", (int)(end - link), link, assignment);
    SCOPED_FREE char *url = xasprintf("%s/uploads", page);
    SCOPED_FREE char *form = xasprintf("upload=@%s", archive);
    SCOPED_FREE char *headers =
        xasprintf("Authorization: Bearer %s\nAccept: text/plain\n", end + strlen(BEFORE_TOKEN));
    SCOPED_SCRATCH struct scratch scratch = {0};
    SCOPED(answer_free) struct answer answer = {0};
    if (scratch_make(&scratch, err))
        return -1;
    SCOPED_FREE char *path = path_join(scratch.path, "headers");
    if (file_write(path, headers, strlen(headers), err) ||
        ask(scratch.path, url, form, &answer, err))
        return -1;
    /* A sign-on page would answer with a redirection too, and must not be sent the token. */
    const char *own = answer.status == RECEIVED ? strstr(answer.location, "/receipts/") : NULL;
    if (!own) {
        SCOPED_FREE char *why = text_trim(answer.text);
        return error_set(err, "there is no receipt for %s. %s", archive, why);
    }
    SCOPED_FREE char *receipt = xasprintf("%s%s", page, own);
    follow(scratch.path, receipt);
    return 0;
}
