/* The second half of a scan: from the files that were found to students and attempts. */
#include <string.h>

#include "base/files.h"
#include "base/moment.h"
#include "base/text.h"
#include "intake/intake.h"
#include "intake/scan.h"
#include "intake/students.h"

enum { MAX_RECEIPT_BYTES = 1 << 20 };

/* The files that one student handed in at once: a row of the query found_batches. */
struct batch {
    struct scan *scan;
    struct query *row;
    char *student;
    int64_t arrival;
};

/* A Blackboard receipt starts with "Name: Jane Doe (jdoe)". */
static void read_receipt(struct scan *scan, const char *sha256, char **user, char **name)
{
    SCOPED_FREE char *path = intake_upload_path(scan->uploads.results, sha256);
    SCOPED_BUFFER struct buffer content = {0};
    struct error ignored;
    if (!*sha256 || file_read(path, MAX_RECEIPT_BYTES, &content, &ignored))
        return;
    content.data[strcspn(content.data, "\r\n")] = '\0';
    char *colon = strchr(content.data, ':'), *open = strrchr(content.data, '(');
    if (!colon || !open || open < colon)
        return;
    *open++ = '\0';
    *user = xasprintf("%.*s", (int)strcspn(open, ")"), open);
    *name = name_printable(colon + 1);
}

/* In TITLE_USER either part may hold underscores. The receipt or the roster knows where to cut. */
static const char *blackboard_user(struct scan *scan, const char *sender, const char *on_receipt)
{
    const char *user = sender;
    for (const char *cut; (cut = strchr(user, '_'));) {
        user = cut + 1;
        SCOPED_FREE char *listed = students_on_roster(scan->store, user);
        if (on_receipt ? text_equal(user, on_receipt) : listed != NULL)
            break;
    }
    return user;
}

static char *meet_sender(struct scan *scan, struct query *batch)
{
    const char *platform = query_text(batch, "platform"), *sender = query_text(batch, "sender");
    if (!text_equal(platform, "blackboard"))
        return students_meet(scan->store, platform, sender, query_text(batch, "name"));
    SCOPED_FREE char *on_receipt = NULL, *name = NULL;
    read_receipt(scan, query_text(batch, "receipt"), &on_receipt, &name);
    SCOPED_FREE char *user = name_printable(blackboard_user(scan, sender, on_receipt));
    return students_meet(scan->store, platform, user, name ? name : "");
}

/* `row` has the columns origin, serial and dropped_ns, of one file or of the batch. */
static void add_attempt(const struct batch *batch, struct query *row, const char *file_name,
                        const char *sha256)
{
    struct scan *scan = batch->scan;
    const char *time = query_text(batch->row, "time");
    int64_t at = 0;
    struct error why;
    bool timed = *time && moment_parse(time, scan->zone, &at, &why) == 0;
    if (*time && !timed)
        scan_note(scan, "time", batch->student, why.text);
    SCOPED_FREE char *name = name_printable(file_name);
    SCOPED_FREE char *origin = name_printable(query_text(row, "origin"));
    store_exec_positional(
        scan->store, "record_attempt", "tttlilittll", batch->student, name, sha256,
        query_int(row, "serial"), timed, at, (int)query_int(batch->row, "late"), origin,
        query_text(batch->row, "commit_id"), batch->arrival, query_int(row, "dropped_ns"));
}

static struct query *files_of(const struct batch *batch, bool wholes)
{
    return store_query_positional(batch->scan->store, "found_in_batch", "ti",
                                  query_text(batch->row, "batch"), wholes);
}

/* Loose files make an attempt if they look like code, or if the student has nothing better. So a
 * report that is handed in afterwards does not take the place of the program. */
static bool loose_files_count(const struct batch *batch)
{
    if (query_int(batch->row, "sources"))
        return true;
    if (query_int(batch->row, "wholes"))
        return false;
    return query_int(batch->row, "others") ||
           !store_exec_positional(batch->scan->store, "has_other_attempt", "tt", batch->student,
                                  query_text(batch->row, "origin"));
}

static void pass_over_loose_files(const struct batch *batch)
{
    SCOPED_QUERY struct query *files = files_of(batch, false);
    while (query_next(files))
        scan_note(batch->scan, "skipped", query_text(files, "origin"),
                  "it is no code, and the student has handed in something else");
}

/* Canvas renames tile.cuh to tile-1.cuh if it has had one before. Whether an #include means the one
 * or the other cannot be told, so the file goes in under both names. */
static int add_loose_files(const struct batch *batch)
{
    struct scan *scan = batch->scan;
    bool is_canvas = text_equal(query_text(batch->row, "platform"), "canvas");
    SCOPED_LIST struct list given = {0}, names = {0}, digests = {0};
    SCOPED_QUERY struct query *files = files_of(batch, false);
    while (query_next(files)) {
        const char *name = query_text(files, "file_name"), *sha256 = query_text(files, "sha256");
        SCOPED_FREE char *unnumbered = name_without_copy_number(name);
        list_add(&given, name);
        list_add(&names, name);
        list_add(&digests, sha256);
        if (is_canvas && !text_equal(name, unnumbered)) {
            list_add(&names, unnumbered);
            list_add(&digests, sha256);
        }
    }
    struct digest bundle;
    if (given.count > 1 && uploads_bundle(&scan->uploads, &names, &digests, &bundle, scan->err))
        return -1;
    SCOPED_FREE char *all = list_join(&given, ", ");
    if (digests.count)
        add_attempt(batch, batch->row, all, given.count > 1 ? bundle.hex : digests.items[0]);
    return 0;
}

static int add_batch(const struct batch *batch)
{
    if (query_int(batch->row, "files") == 0)
        scan_note(batch->scan, "skipped", query_text(batch->row, "any_origin"),
                  "the student typed a text or a link, and uploaded no file");
    if (!loose_files_count(batch))
        pass_over_loose_files(batch);
    else if (add_loose_files(batch))
        return -1;
    SCOPED_QUERY struct query *wholes = files_of(batch, true);
    while (query_next(wholes))
        add_attempt(batch, wholes, query_text(wholes, "file_name"), query_text(wholes, "sha256"));
    return 0;
}

int scan_record(struct scan *scan)
{
    /* Everybody first: a name decides a match only if it turns out that nobody else has it. */
    SCOPED_QUERY struct query *senders = store_query(scan->store, "found_batches");
    while (query_next(senders))
        free(meet_sender(scan, senders));
    students_reconcile(scan->store);

    int64_t arrival = store_exec(scan->store, "next_arrival");
    SCOPED_QUERY struct query *rows = store_query(scan->store, "found_batches");
    while (query_next(rows)) {
        SCOPED_FREE char *student = meet_sender(scan, rows);
        if (add_batch(&(struct batch){scan, rows, student, arrival}))
            return -1;
    }
    store_exec(scan->store, "number_attempts");
    store_exec_positional(scan->store, "welcome_back_attempts", "l", arrival);
    store_exec(scan->store, "note_doubled_attempts");
    return 0;
}
