/* inbox_merge: the database's side. */
#include "dispatch/inbox.h"

#include <stdio.h>
#include <unistd.h>

#include "base/files.h"

static void sum_up_case(struct store *store, int64_t run_id, const char *problem, const char *name,
                        bool steady)
{
    struct case_result outcome = {0};
    SCOPED_QUERY struct query *row = store_query(store, "samples_of_case", BIND("run_id", run_id),
                                                 BIND("problem", problem), BIND("case_name", name));
    while (query_next(row))
        *ARRAY_ADD(outcome.samples, outcome.sample_count) =
            (struct sample){.round = (int)query_int(row, "round"),
                            .ms = query_real(row, "ms"),
                            .steady = query_int(row, "steady")};
    struct timing timing = case_timing(&outcome, steady);
    free(outcome.samples);
    store_exec(store, "set_timing", BIND("run_id", run_id), BIND("problem", problem),
               BIND("case_name", name), BIND("median_ms", timing.median_ms),
               BIND("low_ms", timing.low_ms), BIND("high_ms", timing.high_ms),
               BIND("rounds", steady ? timing.rounds : 0));
}

static void merge(struct store *store)
{
    int64_t run_id = store_exec(store, "merge_result");
    SCOPED_QUERY struct query *timed =
        store_query(store, "cases_with_samples", BIND("run_id", run_id));
    while (query_next(timed))
        sum_up_case(store, run_id, query_text(timed, "problem"), query_text(timed, "case_name"),
                    query_int(timed, "steady"));
}

static int merge_file(struct store *store, const char *path, struct error *err)
{
    /* Opening it also migrates what an older cugrade left here. One that a power cut has emptied or
     * torn is dropped, and its submission judged again. */
    SCOPED_STORE struct store *arrival = store_open(path, err);
    bool whole = arrival && store_exec(arrival, "result_is_whole");
    store_close(&arrival);
    if (!whole) {
        printf("Dropping the damaged result '%s'.\n", path);
        unlink(path);
        return 0;
    }
    store_exec(store, "attach_result", BIND("path", path));
    store_begin(store);
    merge(store);
    int status = store_commit(store, err);
    store_exec(store, "detach_result");
    if (status || store_check(store, err))
        return -1;
    return unlink(path) ? error_errno(err, "cannot remove '%s'", path) : 0;
}

int inbox_merge(struct results *results, struct error *err)
{
    SCOPED_FREE char *inbox = path_join(results->path, "inbox");
    SCOPED_LIST struct list paths = {0};
    folder_match(inbox, "*.db", &paths);
    for (size_t i = 0; i < paths.count; i++)
        if (merge_file(results->store, paths.items[i], err))
            return -1;
    return 0;
}
