#include "server/student.h"

#include <inttypes.h>
#include <string.h>

#include "base/moment.h"
#include "base/paths.h"
#include "dispatch/checksum.h"
#include "dispatch/practice.h"
#include "gradebook/receipts.h"

enum { HTTP_ACCEPTED = 202 };

/* For queries, in which a student of that id would otherwise stand for the staff member. */
static const char *student_id_of(const struct request *request)
{
    return request->person.kind == PERSON_STUDENT ? request->person.id : "";
}

int student_assignment(struct request *request)
{
    store_exec(request->store, "student_views");
    if (request->person.kind == PERSON_STAFF)
        return reply_page(request, "server-queue.html", "staff_queue_page");
    struct error why;
    struct overdue overdue = {0};
    const char *id = request->person.id;
    int closed = receipts_check_open(request->store, id, request->time, &overdue, &why);
    return reply_page(
        request, "server-assignment.html", "assignment_page", BIND("student_id", id),
        BIND("now", request->time), BIND("is_late", overdue.for_student),
        BIND("is_late_for_team", overdue.for_team),
        BIND("is_withheld", receipts_withhold_grade(request->store, id, request->time)),
        BIND("closed", closed ? why.text : ""));
}

static int record(struct request *request, const struct handing_in *given, struct receipt *receipt)
{
    struct store *store = request->store;
    int status = receipts_keep_file(&request->served->results, given, receipt, &request->err);
    if (status)
        return status;
    store_begin(store);
    status = receipts_add(store, given, receipt, &request->err);
    if (!status && receipt->is_new && !receipt->is_document)
        practice_enqueue(store, receipt->id);
    return store_finish(store, status, &request->err) && !status ? -1 : status;
}

int student_upload(struct request *request)
{
    static const int STATUSES[] = {[RECEIPT_UNFIT] = HTTP_BAD_REQUEST,
                                   [RECEIPT_CLOSED] = HTTP_FORBIDDEN,
                                   [RECEIPT_OVER_LIMIT] = HTTP_TOO_MANY};
    struct checksum checksum = {""};
    struct handing_in given = {
        .student_id = request->person.id,
        .student_name = request->person.name,
        .file_name = request->file_name ? request->file_name : "",
        .path = arena_printf(&request->arena, "/proc/self/fd/%d", request->file_fd),
        .sha256 = checksum.hex,
        .bytes = request->file_bytes,
        .time = request->time,
    };
    if (given.bytes && checksum_file(given.path, &checksum, &request->err))
        return -1;
    struct receipt receipt;
    int status = record(request, &given, &receipt);
    if (status > 0)
        return reply_refuse(request, STATUSES[status], "Nothing was handed in: %s.",
                            request->err.text);
    return status ? -1 : reply_redirect(request, "receipts/%" PRId64, receipt.id);
}

#define BIND_RECEIPT(request)                                                                      \
    BIND("receipt_id", request_field(request, "receipt")),                                         \
        BIND("student_id", student_id_of(request)),                                                \
        BIND("is_staff", (request)->person.kind == PERSON_STAFF)

static void add_lines(struct store *store, const char *query, int64_t receipt_id,
                      struct buffer *lines)
{
    SCOPED_QUERY struct query *row = store_query(store, query, BIND("receipt_id", receipt_id));
    while (query_next(row))
        buffer_printf(lines, "%s\n", query_text(row, query_column_name(row, 0)));
}

int student_receipt(struct request *request)
{
    store_exec(request->store, "student_views");
    store_exec(request->store, "snapshot_words");
    if (!request->wants_text)
        return reply_page(request, "server-receipt.html", "receipt_page", BIND_RECEIPT(request));
    SCOPED_QUERY struct query *row =
        store_query(request->store, "receipt_page", BIND_RECEIPT(request));
    if (!query_next(row))
        return reply_not_found(request);
    SCOPED_FREE char *time = moment_text(query_int(row, "submitted_at"), query_text(row, "zone"));
    SCOPED_BUFFER struct buffer lines = {0}, text = {0};
    buffer_printf(&lines, "Receipt %s: %s of %s, received %s%s\nSHA-256 %s\n\n",
                  query_text(row, "receipt_id"), query_text(row, "file_name"),
                  query_text(row, "sender"), time, query_int(row, "is_late") ? " (late)" : "",
                  query_text(row, "sha256"));
    add_lines(request->store, "receipt_lines", query_int(row, "receipt_id"), &lines);
    add_lines(request->store, "receipt_outcome", query_int(row, "receipt_id"), &lines);
    SCOPED_FREE char *safe = text_from_bytes(lines.data, lines.length);
    buffer_add_text(&text, safe);
    reply_bytes(request, CONTENT_TEXT, &text);
    request->reply.status = query_int(row, "awaits_verdicts") ? HTTP_ACCEPTED : HTTP_OK;
    return 0;
}

int student_file(struct request *request)
{
    SCOPED_QUERY struct query *row =
        store_query(request->store, "receipt_page", BIND_RECEIPT(request));
    if (!query_next(row))
        return reply_not_found(request);
    reply_add_header(request, "Content-Disposition",
                     arena_printf(&request->arena, "attachment; filename*=UTF-8''%s",
                                  url_part(request, query_text(row, "file_name"))));
    SCOPED_FREE char *folder = path_join(request->served->results.path, "uploads");
    return reply_file(request, CONTENT_DOWNLOAD, folder, query_text(row, "sha256"));
}

int student_practice_board(struct request *request)
{
    return reply_page(request, "server-board.html", "practice_board_page",
                      BIND("student_id", student_id_of(request)));
}

int student_feedback(struct request *request)
{
    SCOPED_FREE char *folder = path_join(request->served->results.path, "feedback");
    return reply_file(request, CONTENT_PAGE, folder,
                      arena_printf(&request->arena, "%s.html", request->person.id));
}

int student_scoreboard(struct request *request)
{
    const char *page = request_field(request, "page");
    SCOPED_FREE char *folder = path_join(request->served->results.path, "public");
    return text_ends(page, ".html") ? reply_file(request, CONTENT_REPORT, folder, page)
                                    : reply_not_found(request);
}
