#include "scoreboard/mail.h"

#include "base/scratch.h"
#include "base/text.h"
#include "scoreboard/feedback.h"
#include "scoreboard/message.h"
#include "scoreboard/private.h"
#include "scoreboard/sendmail.h"

/* Why a student whose grade is ready gets no message. From LACK_DOUBT on they may need one. */
enum lack {
    LACK_SENT,
    LACK_CHANGED,
    LACK_DOUBT,
    LACK_MOVED,
    LACK_UNLISTED,
    LACK_ADDRESS,
    LACK_SHARED,
    LACK_REFUSED,
    LACKS
};

static const char *const HEADINGS[LACKS] = {
    [LACK_SENT] = "Mailed already",
    [LACK_CHANGED] = "Mailed already, but the grade has changed since; --changed mails them again",
    [LACK_DOUBT] = "NOT MAILED, since a message that was cut off may have gone; see --again",
    [LACK_MOVED] = "Mailed at another address than the roster now has; --changed mails them again",
    [LACK_UNLISTED] = "NOT MAILED, not being on the roster",
    [LACK_ADDRESS] = "NOT MAILED, having no usable address; load a roster with a column `email`",
    [LACK_SHARED] = "NOT MAILED, having the same address as a classmate",
    [LACK_REFUSED] = "NOT MAILED, being refused by sendmail; run this again to retry",
};

struct mail_run {
    const struct mailing *mailing;
    struct feedback feedback;
    struct mailbox from;
    char *sendmail;
    struct scratch scratch;
    struct private_folder drafts;
    struct list lacking[LACKS];
    size_t count;
};

/* A student's row and message, copied so that no query is open while sendmail runs. */
struct letter {
    char *student_id;
    struct mailbox to;
    double total;
    bool provisional;
    int64_t newest_mail; /* in the whole record, when it was read */
    struct buffer message;
};

static void mail_run_free(struct mail_run *run)
{
    feedback_close(&run->feedback);
    mailbox_free(&run->from);
    free(run->sendmail);
    scratch_remove(&run->scratch);
    private_folder_free(&run->drafts);
    for (int i = 0; i < LACKS; i++)
        list_free(&run->lacking[i]);
}

static void letter_free(struct letter *letter)
{
    free(letter->student_id);
    mailbox_free(&letter->to);
    buffer_free(&letter->message);
}

static void read_addresses(struct store *store)
{
    SCOPED_QUERY struct query *row = store_query(store, "mail_addressees");
    while (query_next(row)) {
        SCOPED_MAILBOX struct mailbox mailbox = {0};
        bool is_usable = mailbox_read(query_text(row, "email"), &mailbox);
        store_exec(store, "mail_set_address", BIND("student", query_int(row, "student")),
                   BIND("address", is_usable ? mailbox.address : NULL));
    }
}

/* LACKS if they are to get one. */
static enum lack lack_of(const struct mailing *mailing, struct query *student)
{
    if (query_int(student, "unknown"))
        return LACK_UNLISTED;
    if (query_is_null(student, "address"))
        return LACK_ADDRESS;
    if (query_int(student, "is_shared"))
        return LACK_SHARED;
    bool has_changed = query_int(student, "has_changed"),
         has_moved = query_int(student, "has_moved");
    if (query_is_null(student, "state") || mailing->again ||
        (mailing->changed && (has_changed || has_moved)))
        return LACKS;
    if (text_equal(query_text(student, "state"), "sending"))
        return LACK_DOUBT;
    return has_moved ? LACK_MOVED : has_changed ? LACK_CHANGED : LACK_SENT;
}

static void compose(struct mail_run *run, struct query *student, struct letter *letter)
{
    *letter = (struct letter){
        .student_id = xstrdup(query_text(student, "student_id")),
        .to = {xstrdup(query_text(student, "name")), xstrdup(query_text(student, "address"))},
        .total = query_real(student, "points"),
        .provisional = query_int(student, "provisional"),
        .newest_mail = query_int(student, "newest_mail"),
    };
    const char *title = query_text(student, "title"), *note = run->mailing->note;
    SCOPED_FREE char *subject =
        xasprintf("%s: your %s%sgrade", title, query_int(student, "has_changed") ? "new " : "",
                  letter->provisional ? "provisional " : "");
    SCOPED_BUFFER struct buffer text = {0}, page = {0};
    buffer_printf(&text,
                  "%s%sThis is the grade of %s for %s. Open the attached page in a browser to see "
                  "each case, and what to do next.\n\n",
                  note ? note : "", note ? "\n\n" : "", letter->student_id, title);
    feedback_add_text(run->feedback.store, query_int(student, "student"), &text);
    feedback_add_page(&run->feedback, query_int(student, "student"), &page);
    message_write(&(struct message){&run->from, &letter->to, subject, &text, &page},
                  &letter->message);
}

static bool prepare_letter(struct mail_run *run, int64_t number, struct letter *letter)
{
    const struct list *only = run->mailing->only;
    SCOPED_QUERY struct query *student =
        store_query(run->feedback.store, "mail_student", BIND("student", number));
    if (!query_next(student) ||
        (only->count && !list_has(only, query_text(student, "student_id"))) ||
        feedback_is_held(&run->feedback, student))
        return false;
    enum lack lack = lack_of(run->mailing, student);
    if (lack != LACKS) {
        list_add(&run->lacking[lack], query_text(student, "student_id"));
        return false;
    }
    tally_export(&run->feedback.tally, student);
    compose(run, student, letter);
    return true;
}

static int send_letter(struct mail_run *run, const struct letter *letter, struct error *err)
{
    static const char *const STATES[] = {[DELIVERY_ACCEPTED] = "sent",
                                         [DELIVERY_REFUSED] = "refused",
                                         [DELIVERY_IN_DOUBT] = "sending"};
    struct store *store = run->feedback.store;
    SCOPED_FREE char *path = path_join(run->scratch.path, "message");
    if (private_write(path, &letter->message, err))
        return -1;
    store_begin(store);
    int64_t id =
        store_exec(store, "mail_claim", BIND("student_id", letter->student_id),
                   BIND("address", letter->to.address), BIND("total", letter->total),
                   BIND("provisional", letter->provisional), BIND("sent_by", run->mailing->sent_by),
                   BIND("newest_mail", letter->newest_mail));
    if (store_commit(store, err))
        return -1;
    if (!id) {
        list_add(&run->lacking[LACK_SENT], letter->student_id);
        return 0;
    }
    struct error cause = {""};
    enum delivery delivery =
        sendmail_run(run->sendmail, run->from.address, letter->to.address, path, &cause);
    store_exec(store, "mail_settle", BIND("id", id), BIND("state", STATES[delivery]),
               BIND("detail", cause.text));
    if (delivery == DELIVERY_IN_DOUBT)
        return error_set(err,
                         "%s, so the message to %s may or may not have gone. Run this again "
                         "for the others",
                         cause.text, letter->student_id);
    if (delivery == DELIVERY_REFUSED && !run->lacking[LACK_REFUSED].count)
        fprintf(stderr, "%s: %s\n", letter->student_id, cause.text);
    if (delivery == DELIVERY_REFUSED)
        list_add(&run->lacking[LACK_REFUSED], letter->student_id);
    run->count += delivery == DELIVERY_ACCEPTED;
    return store_check(store, err);
}

static int keep_letter(struct mail_run *run, const struct letter *letter, struct error *err)
{
    printf("%s  %.2f  to %s\n", letter->student_id, letter->total, letter->to.address);
    run->count++;
    return private_folder_write(&run->drafts, letter->student_id, &letter->message, err);
}

static int mail_class(struct mail_run *run, struct error *err)
{
    struct store *store = run->feedback.store;
    read_addresses(store);
    for (int64_t number = 1; number <= run->feedback.student_count; number++) {
        SCOPED(letter_free) struct letter letter = {0};
        bool is_due = prepare_letter(run, number, &letter);
        if (store_check(store, err) ||
            (is_due && (run->mailing->send ? send_letter : keep_letter)(run, &letter, err)))
            return -1;
    }
    return 0;
}

/* Returns whether anybody may still need a message. */
static bool report(const struct mail_run *run)
{
    bool is_unfinished = feedback_any_unfinished(&run->feedback);
    fflush(stdout);
    tally_print(&run->feedback.tally);
    for (int i = 0; i < LACKS; i++) {
        (i == LACK_SENT ? tally_print_students : tally_print_all)(HEADINGS[i], &run->lacking[i]);
        is_unfinished |= i >= LACK_DOUBT && run->lacking[i].count;
    }
    if (run->mailing->send)
        printf("Sent %zu message%s.\n", run->count, text_plural(run->count));
    else
        printf("This was a dry run. With --send, or SEND=1, %zu message%s would go; see %s\n",
               run->count, text_plural(run->count), run->drafts.path);
    return is_unfinished;
}

int mail_feedback(struct results *results, const struct mailing *mailing, struct error *err)
{
    SCOPED(mail_run_free)
    struct mail_run run = {.mailing = mailing,
                           .drafts = private_folder_at(results->path, "exports/mail", ".eml")};
    if (!mailing->from || !mailbox_read(mailing->from, &run.from))
        return error_set(err, "say who it is from with --from or FROM=, as one address such as "
                              "'GPU course <ta@example.edu>'");
    if (mailing->send && (!(run.sendmail = sendmail_find(mailing->sendmail, err)) ||
                          scratch_make(&run.scratch, err)))
        return -1;
    if (feedback_open(&run.feedback, results->store, mailing->insist, "mail_snapshot", err))
        return -1;
    int status = mail_class(&run, err);
    if (!mailing->send)
        private_folder_sweep(&run.drafts);
    bool is_unfinished = report(&run);
    return status ? -1 : is_unfinished;
}

int mail_print_record(struct store *store, struct error *err)
{
    SCOPED_QUERY struct query *row = store_query(store, "mail_record");
    size_t count = 0;
    for (; query_next(row); count++)
        printf("%s UTC  %-7s  %s  %.2f  to %s, by %s%s%s\n", query_text(row, "moment"),
               query_text(row, "state"), query_text(row, "student_id"), query_real(row, "total"),
               query_text(row, "address"), query_text(row, "sent_by"),
               *query_text(row, "detail") ? ": " : "", query_text(row, "detail"));
    printf("%zu message%s.\n", count, text_plural(count));
    return store_check(store, err);
}
