#include "gradebook/receipts.h"

#include <inttypes.h>
#include <string.h>

#include "base/moment.h"
#include "base/pdf.h"
#include "gradebook/arrivals.h"
#include "intake/names.h"
#include "intake/uploads.h"

enum { LONGEST_NAME = 120 };

#define refuse(why, err, ...) (error_write(err, 0, __VA_ARGS__), why)

char *receipts_file_name(const char *given)
{
    const char *start = given;
    for (const char *at = given; *at; at++)
        start = *at == '/' || *at == '\\' ? at + 1 : start;
    /* The end is kept, since it says what kind of file it is. */
    size_t length = strlen(start);
    return name_printable(length > LONGEST_NAME ? start + length - LONGEST_NAME : start);
}

/* `deadline` names a column of the query upload_terms. */
static int late_days(struct query *terms, const char *deadline, int64_t moment)
{
    if (query_is_null(terms, deadline))
        return 0;
    return moment_days_after(moment - 60 * query_int(terms, "grace_minutes"),
                             query_int(terms, deadline), query_text(terms, "zone"));
}

/* NULL while somebody with that deadline may hand in. */
static const char *why_closed(struct query *terms, const char *deadline, int64_t moment)
{
    int days = late_days(terms, deadline, moment);
    if (query_int(terms, "released") && (days || query_is_null(terms, deadline)))
        return "the grades have been released";
    return days > query_int(terms, "max_late_days") ? "the last day for it is over" : NULL;
}

int receipts_check_open(struct store *store, const char *student_id, int64_t moment,
                        struct overdue *overdue, struct error *err)
{
    SCOPED_QUERY struct query *terms =
        store_query(store, "upload_terms", BIND("student_id", student_id));
    if (!query_next(terms))
        return store_check(store, err) ? -1 : refuse(RECEIPT_CLOSED, err, "you are not enrolled");
    *overdue = (struct overdue){.for_student = late_days(terms, "due_at", moment) > 0,
                                .for_team = late_days(terms, "first_due_at", moment) > 0};
    const char *why = why_closed(terms, "due_at", moment);
    if (why)
        return refuse(RECEIPT_CLOSED, err, "%s", why);
    if (query_int(terms, "has_attempt") && why_closed(terms, "first_due_at", moment))
        return refuse(RECEIPT_CLOSED, err,
                      "a teammate's time is over, and new work could cost them their grade; ask "
                      "the staff to extend the whole team's deadline");
    return 0;
}

bool receipts_withhold_grade(struct store *store, const char *student_id, int64_t moment)
{
    SCOPED_QUERY struct query *terms =
        store_query(store, "upload_terms", BIND("student_id", student_id));
    return query_next(terms) && query_int(terms, "has_attempt_since_release") &&
           !why_closed(terms, "last_due_at", moment);
}

/* A file that was picked by mistake must not become the attempt that counts. */
static int check_kind(const struct handing_in *given, const char *name, struct error *err)
{
    const char *instead = NULL;
    if (!given->bytes)
        return refuse(RECEIPT_UNFIT, err, *name ? "the file is empty" : "no file was chosen");
    if (name_is_pdf(name) && pdf_examine(given->path, &instead, err))
        return -1;
    if (instead)
        return refuse(RECEIPT_UNFIT, err, "'%s' is %s", name, instead);
    if (!name_is_pdf(name) && !name_is_archive(name) && !name_is_source(name) && !name_is_c(name))
        return refuse(RECEIPT_UNFIT, err,
                      "'%s' is neither an archive such as .tar.gz, nor a .cu file, nor a PDF",
                      name);
    return 0;
}

static int check_limit(struct store *store, const struct handing_in *given, bool is_document,
                       struct error *err)
{
    SCOPED_QUERY struct query *row =
        store_query(store, "uploads_used", BIND("student_id", given->student_id),
                    BIND("now", given->time), BIND("is_document", is_document));
    if (!query_next(row) || query_int(row, "uploads_left") > 0)
        return store_check(store, err);
    SCOPED_FREE char *next = moment_text(query_int(row, "next_at"), query_text(row, "zone"));
    int64_t most = query_int(row, "per_day");
    return refuse(RECEIPT_OVER_LIMIT, err,
                  "you have used the %" PRId64
                  " upload%s that a day allows; the next may come at %s",
                  most, text_plural(most), next);
}

/* A double click, or a second try after a lost reply, keeps the first time and costs nothing. So
 * it is never refused either. */
static int admit(struct store *store, const struct handing_in *given, const char *name,
                 struct receipt *receipt, struct error *err)
{
    struct overdue overdue;
    receipt->id = store_exec(store, "repeated_receipt", BIND("student_id", given->student_id),
                             BIND("sha256", given->sha256), BIND("file_name", name),
                             BIND("is_document", receipt->is_document));
    if (receipt->id)
        return 0;
    int status = receipts_check_open(store, given->student_id, given->time, &overdue, err);
    return status ? status : check_limit(store, given, receipt->is_document, err);
}

int receipts_keep_file(const struct results *results, const struct handing_in *given,
                       struct receipt *receipt, struct error *err)
{
    SCOPED_FREE char *name = receipts_file_name(given->file_name);
    int status = check_kind(given, name, err);
    if (status)
        return status;
    *receipt = (struct receipt){.is_document = name_is_pdf(name)};
    /* Also here, so that what is refused takes no room. */
    status = admit(results->store, given, name, receipt, err);
    if (status)
        return status;
    struct digest digest;
    return uploads_add(&(struct uploads){results, given->bytes}, given->path, &digest, err) ? -1
                                                                                            : 0;
}

int receipts_add(struct store *store, const struct handing_in *given, struct receipt *receipt,
                 struct error *err)
{
    SCOPED_FREE char *name = receipts_file_name(given->file_name);
    int status = admit(store, given, name, receipt, err);
    if (status || receipt->id)
        return status;
    receipt->is_new = true;
    receipt->id = store_exec(store, "next_receipt");
    SCOPED_FREE char *origin = xasprintf("receipt %" PRId64, receipt->id);
    struct upload upload = {
        .name = {name, origin, PLATFORM_SERVER, given->student_id, given->student_name},
        .sha256 = given->sha256,
        .trouble = "",
        .commit = "",
        .has_time = true,
        .time = given->time,
        .is_document = receipt->is_document,
        .has_report = receipt->is_document,
    };
    int64_t submission_id = sightings_add(store, &upload, store_exec(store, "next_arrival"), 0);
    store_exec(store, "add_receipt", BIND("id", receipt->id), BIND("submission_id", submission_id),
               BIND("bytes", given->bytes));
    return store_check(store, err);
}
