/* inbox_merge: the database's side. */
#include "dispatch/inbox.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/draft.h"
#include "base/files.h"
#include "dispatch/parcel.h"

/* Of SQLite's file format. */
enum { HEADER_BYTES = 100, PAGE_SIZE_AT = 16, PAGE_COUNT_AT = 28 };

struct timing inbox_sum_up(struct query *samples, bool steady_only)
{
    struct case_result outcome = {0};
    while (query_next(samples))
        *ARRAY_ADD(outcome.samples, outcome.sample_count) =
            (struct sample){.round = (int)query_int(samples, "round"),
                            .ms = query_real(samples, "ms"),
                            .steady = query_int(samples, "steady")};
    struct timing timing = case_timing(&outcome, steady_only);
    free(outcome.samples);
    return timing;
}

static void sum_up_case(struct store *store, int64_t run_id, const char *problem, const char *name,
                        bool steady)
{
    SCOPED_QUERY struct query *row = store_query(store, "samples_of_case", BIND("run_id", run_id),
                                                 BIND("problem", problem), BIND("case_name", name));
    struct timing timing = inbox_sum_up(row, steady);
    store_exec(store, "set_timing", BIND("run_id", run_id), BIND("problem", problem),
               BIND("case_name", name), BIND("median_ms", timing.median_ms),
               BIND("low_ms", timing.low_ms), BIND("high_ms", timing.high_ms),
               BIND("rounds", steady ? timing.rounds : 0),
               BIND("second_slowest_ms", timing.second_slowest_ms));
}

static void merge_run(struct store *store)
{
    int64_t run_id = store_exec(store, "merge_result");
    SCOPED_QUERY struct query *timed =
        store_query(store, "cases_with_samples", BIND("run_id", run_id));
    while (query_next(timed))
        sum_up_case(store, run_id, query_text(timed, "problem"), query_text(timed, "case_name"),
                    query_int(timed, "steady"));
}

static size_t big_endian(const char *bytes, size_t count)
{
    size_t number = 0;
    for (size_t i = 0; i < count; i++)
        number = number << 8 | (unsigned char)bytes[i];
    return number;
}

/* Whether the file begins as an SQLite database does, and ends before its header says it should. */
static bool is_cut_short(const char *path)
{
    static const char MAGIC[] = "SQLite format 3";
    SCOPED_BUFFER struct buffer header = {0};
    struct stat status;
    struct error ignored;
    if (stat(path, &status) || file_read_start(path, HEADER_BYTES, &header, &ignored) ||
        memcmp(buffer_text(&header), MAGIC,
               header.length < sizeof MAGIC ? header.length : sizeof MAGIC) != 0)
        return false;
    return header.length < HEADER_BYTES ||
           (size_t)status.st_size < big_endian(header.data + PAGE_SIZE_AT, 2) *
                                        big_endian(header.data + PAGE_COUNT_AT, 4);
}

enum arrival { ARRIVAL_WHOLE, ARRIVAL_TORN, ARRIVAL_UNREADABLE };

/* Works on a copy, so that migrating an older format cannot harm the file. */
static enum arrival examine(struct parcel *copy, const char *path, struct error *why)
{
    if (parcel_fetch(copy, path, why))
        return ARRIVAL_UNREADABLE;
    if (is_cut_short(copy->path))
        return ARRIVAL_TORN;
    if (parcel_open(copy, why))
        return ARRIVAL_UNREADABLE;
    bool whole = store_exec(copy->store, "result_is_whole");
    if (store_check(copy->store, why))
        return ARRIVAL_UNREADABLE;
    store_close(&copy->store);
    return whole ? ARRIVAL_WHOLE : ARRIVAL_TORN;
}

static int merge_copy(struct store *store, const char *path, void (*merge)(struct store *),
                      struct error *err)
{
    store_exec(store, "attach_result", BIND("path", path));
    store_begin(store);
    merge(store);
    int status = store_commit(store, err);
    store_exec(store, "detach_result");
    return status ? -1 : store_check(store, err);
}

static int merge_file(struct store *store, const char *path, void (*merge)(struct store *),
                      struct list *kept, struct error *err)
{
    SCOPED_PARCEL struct parcel copy = {0};
    struct error why;
    struct stat status;
    enum arrival arrival = examine(&copy, path, &why);
    if (arrival == ARRIVAL_UNREADABLE) {
        /* If it is gone, another process has merged it. */
        bool gone = lstat(path, &status) && errno == ENOENT;
        if (!gone && !list_has(kept, path)) {
            printf("Keeping the result '%s', which cannot be merged: %s\n", path, why.text);
            list_add(kept, path);
        }
        return 0;
    }
    if (arrival == ARRIVAL_TORN)
        printf("Dropping the damaged result '%s'.\n", path);
    else if (merge_copy(store, copy.path, merge, err))
        return -1;
    return unlink(path) && errno != ENOENT ? error_errno(err, "cannot remove '%s'", path) : 0;
}

int inbox_merge_with(struct store *store, const char *results_path,
                     void (*merge)(struct store *store), struct list *kept, struct error *err)
{
    SCOPED_FREE char *inbox = path_join(results_path, "inbox");
    SCOPED_LIST struct list paths = {0};
    folder_match(inbox, "*.db", &paths);
    for (size_t i = 0; i < paths.count; i++)
        if (merge_file(store, paths.items[i], merge, kept, err))
            return -1;
    return 0;
}

int inbox_merge(struct results *results, struct list *kept, struct error *err)
{
    return inbox_merge_with(results->store, results->path, merge_run, kept, err);
}

void inbox_sweep(const char *results_path)
{
    SCOPED_FREE char *inbox = path_join(results_path, "inbox");
    draft_sweep(inbox);
}
