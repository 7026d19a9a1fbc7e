#include "dispatch/practice.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/files.h"
#include "dispatch/inbox.h"
#include "dispatch/secret.h"

enum { LARGEST_BATCH = 200 };

struct practice {
    const struct grading *grading;
    struct store *store;
    char *folder;
    struct tasks tasks;
    struct list unmerged;
};

static void practice_free(struct practice *practice)
{
    free(practice->folder);
    tasks_free(&practice->tasks);
    list_free(&practice->unmerged);
}

void practice_enqueue(struct store *store, int64_t receipt_id)
{
    store_exec(store, "queue_add", BIND("receipt_id", receipt_id));
}

static void merge_times(struct store *store, int64_t receipt_id)
{
    SCOPED_QUERY struct query *timed = store_query(store, "practice_timed_cases");
    while (query_next(timed)) {
        const char *problem = query_text(timed, "problem"), *name = query_text(timed, "case_name");
        SCOPED_QUERY struct query *samples = store_query(
            store, "practice_samples", BIND("problem", problem), BIND("case_name", name));
        store_exec(store, "practice_set_time", BIND("receipt_id", receipt_id),
                   BIND("problem", problem), BIND("case_name", name),
                   BIND("median_ms", inbox_sum_up(samples, false).median_ms));
    }
    store_exec(store, "practice_merge_timing", BIND("receipt_id", receipt_id));
}

/* A result that has been merged before finds no row that awaits it. */
static void merge(struct store *store)
{
    SCOPED_QUERY struct query *row = store_query(store, "practice_awaited");
    if (!query_next(row))
        return;
    int64_t receipt_id = query_int(row, "receipt_id");
    bool is_timing = query_int(row, "is_timing");
    query_close(&row);
    if (is_timing)
        merge_times(store, receipt_id);
    else
        store_exec(store, "practice_merge_verdicts", BIND("receipt_id", receipt_id));
}

static int merge_inbox(struct practice *practice, struct error *err)
{
    return inbox_merge_with(practice->store, practice->folder, merge, &practice->unmerged, err);
}

static int task_ended(void *context, const struct task *task, bool done, const char *message,
                      struct error *err)
{
    (void)done, (void)message;
    struct practice *practice = context;
    if (merge_inbox(practice, err))
        return -1;
    store_begin(practice->store);
    store_exec(practice->store, "queue_note_trouble", BIND("token", task->token),
               BIND("is_timing", task->first_round > 0));
    store_exec(practice->store, "queue_replace_older");
    return store_commit(practice->store, err);
}

static void add_task(struct practice *practice, struct query *row)
{
    struct task *task =
        tasks_add(&practice->tasks, query_text(row, "token"), query_text(row, "label"),
                  query_text(row, "file_name"), query_text(row, "sha256"));
    task->submission_id = query_int(row, "submission_id");
    task->student_id = xstrdup(query_text(row, "sender"));
    task->is_practice = true;
    if (!query_int(row, "is_timing"))
        return;
    task->first_round = 1;
    task->rounds = practice->grading->rounds;
    SCOPED_QUERY struct query *timed =
        store_query(practice->store, "practice_cases_to_time",
                    BIND("receipt_id", query_int(row, "receipt_id")));
    while (query_next(timed))
        list_add(&task->cases, query_text(timed, "name"));
}

/* Reading first spares the lock on the database when nothing is ready, which is the usual case. */
static int take_tasks(struct practice *practice, size_t most, struct error *err)
{
    struct store *store = practice->store;
    if (!store_exec(store, "queue_next"))
        return store_check(store, err);
    store_begin(store);
    for (int64_t next; most-- && (next = store_exec(store, "queue_next"));) {
        SCOPED_QUERY struct query *row = store_query(store, "queue_take", BIND("receipt_id", next));
        if (query_next(row))
            add_task(practice, row);
    }
    return store_commit(store, err);
}

static int has_room(void *context, struct error *err)
{
    return take_tasks(context, 1, err);
}

static int take_back_running(struct practice *practice, struct error *err)
{
    if (merge_inbox(practice, err))
        return -1;
    store_begin(practice->store);
    store_exec(practice->store, "queue_take_back");
    store_exec(practice->store, "queue_replace_older");
    return store_commit(practice->store, err);
}

static int work(struct practice *practice, void *executor, const struct executor_status *status,
                struct error *err)
{
    bool asks_for_more = status->asks_for_more;
    for (bool prepares = asks_for_more;; prepares = false) {
        tasks_free(&practice->tasks);
        if (take_back_running(practice, err) ||
            take_tasks(practice, asks_for_more ? 1 : LARGEST_BATCH, err))
            return -1;
        if (!practice->tasks.count && !prepares)
            return 0;
        if (practice->grading->executor->run(executor, STAGE_JUDGING, &practice->tasks,
                                             &(struct control_case){0}, err))
            return -1;
        if (!practice->tasks.count)
            printf("Ready to judge %s (%s, %s).\n", practice->grading->assignment->name,
                   status->testbed.gpu, status->testbed.toolkit);
    }
}

/* Workers look for the uploads and the compiled objects beside their inbox. */
static int make_folder(const char *folder, const char *results_path, struct error *err)
{
    static const char *const SHARED[] = {"uploads", "cache"};
    if (folder_make_private(folder, err))
        return -1;
    for (size_t i = 0; i < COUNT(SHARED); i++) {
        SCOPED_FREE char *real = path_join(results_path, SHARED[i]);
        SCOPED_FREE char *link = path_join(folder, SHARED[i]);
        SCOPED_FREE char *target = path_join("..", SHARED[i]);
        if (folder_make_private(real, err))
            return -1;
        if (symlink(target, link) && errno != EEXIST)
            return error_errno(err, "cannot make '%s'", link);
    }
    return 0;
}

int practice_run(const struct grading *grading, struct error *err)
{
    SCOPED(practice_free)
    struct practice practice = {grading, grading->results->store,
                                .folder = path_join(grading->results->path, "practice")};
    SCOPED_FREE char *lock = path_join(practice.folder, "queue");
    if (make_folder(practice.folder, grading->results->path, err))
        return -1;
    SCOPED_CLOSE int lock_fd = file_lock_for(lock, err);
    if (lock_fd < 0 || secret_make(practice.folder, err))
        return -1;
    store_exec(practice.store, "practice_begin", BIND("times", grading->rounds > 0));
    struct executor_settings settings = grading_settings(grading, "practice");
    settings.results_path = practice.folder;
    settings.listener = (struct task_listener){task_ended, &practice, has_room};
    struct executor_status status = {0};
    void *executor = NULL;
    bool failed = grading->executor->open(&executor, &settings, &status, err) ||
                  work(&practice, executor, &status, err);
    grading->executor->close(executor);
    struct error later;
    if (failed)
        take_back_running(&practice, &later);
    return failed ? -1 : 0;
}
