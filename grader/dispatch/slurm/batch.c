#include "dispatch/slurm/batch.h"

#include "base/files.h"
#include "dispatch/parcel.h"
#include "dispatch/slurm/queue.h"

static const char *keep_text(struct list *texts, struct query *row, const char *column)
{
    list_add(texts, query_text(row, column));
    return texts->items[texts->count - 1];
}

static void write_nodes(struct store *store, const struct nodes *nodes)
{
    const struct testbed *testbed = &nodes->testbed;
    store_exec(store, "slurm_save_nodes", BIND("version", CUGRADE_VERSION),
               BIND("request", nodes->request), BIND("gpu", testbed->gpu),
               BIND("toolkit", testbed->toolkit), BIND("flags", testbed->flags));
}

/* Finds none in a file of another version. */
static bool read_nodes(struct store *store, struct nodes *nodes)
{
    SCOPED_QUERY struct query *row =
        store_query(store, "slurm_load_nodes", BIND("version", CUGRADE_VERSION));
    if (!query_next(row))
        return false;
    nodes->request = keep_text(&nodes->texts, row, "request");
    nodes->testbed.gpu = keep_text(&nodes->texts, row, "gpu");
    nodes->testbed.toolkit = keep_text(&nodes->texts, row, "toolkit");
    nodes->testbed.flags = keep_text(&nodes->texts, row, "flags");
    return true;
}

static void write_task(struct store *store, size_t position, const struct task *task)
{
    store_exec(store, "slurm_save_task", BIND("position", position), BIND("token", task->token),
               BIND("submission_id", task->submission_id), BIND("student_id", task->student_id),
               BIND("label", task->label), BIND("file_name", task->file_name),
               BIND("sha256", task->sha256), BIND("proposed", task->proposed),
               BIND("is_practice", task->is_practice), BIND("first_round", task->first_round),
               BIND("rounds", task->rounds));
    for (size_t i = 0; i < task->cases.count; i++)
        store_exec(store, "slurm_save_case", BIND("position", position),
                   BIND("name", task->cases.items[i]));
}

static void read_task(struct store *store, struct query *row, struct tasks *tasks)
{
    struct task *task = tasks_add(tasks, query_text(row, "token"), query_text(row, "label"),
                                  query_text(row, "file_name"), query_text(row, "sha256"));
    task->submission_id = query_int(row, "submission_id");
    if (!query_is_null(row, "student_id"))
        task->student_id = xstrdup(query_text(row, "student_id"));
    task->proposed = query_int(row, "proposed");
    task->is_practice = query_int(row, "is_practice");
    task->first_round = (int)query_int(row, "first_round");
    task->rounds = (int)query_int(row, "rounds");
    SCOPED_QUERY struct query *cases =
        store_query(store, "slurm_load_cases", BIND("position", query_int(row, "position")));
    while (query_next(cases))
        list_add(&task->cases, query_text(cases, "name"));
}

static void write_batch(struct store *store, const struct batch *batch)
{
    write_nodes(store, &batch->nodes);
    store_exec(store, "slurm_save_batch", BIND("name", batch->name),
               BIND("command", batch->command), BIND("stage", (int)batch->stage),
               BIND("cases_version", batch->cases_version), BIND("backend", batch->backend),
               BIND("sandbox", batch->sandbox), BIND("workers", batch->workers),
               BIND("control_problem", batch->control_problem),
               BIND("control_case", batch->control_case), BIND("usual_ms", batch->usual_ms),
               BIND("tolerance", batch->tolerance), BIND("tasks_per_job", batch->tasks_per_job));
    for (size_t i = 0; i < batch->secret.count; i++)
        store_exec(store, "slurm_save_secret", BIND("path", batch->secret.items[i]));
    for (size_t i = 0; i < batch->tasks.count; i++)
        write_task(store, i, &batch->tasks.items[i]);
}

static bool read_batch(struct store *store, struct batch *batch)
{
    SCOPED_QUERY struct query *row = store_query(store, "slurm_load_batch");
    if (!read_nodes(store, &batch->nodes) || !query_next(row))
        return false;
    batch->name = keep_text(&batch->texts, row, "name");
    batch->command = keep_text(&batch->texts, row, "command");
    batch->stage = (enum stage)query_int(row, "stage");
    batch->cases_version = keep_text(&batch->texts, row, "cases_version");
    batch->backend = keep_text(&batch->texts, row, "backend");
    batch->sandbox = query_int(row, "sandbox");
    batch->workers = (int)query_int(row, "workers");
    batch->control_problem = keep_text(&batch->texts, row, "control_problem");
    batch->control_case = keep_text(&batch->texts, row, "control_case");
    batch->usual_ms = query_real(row, "usual_ms");
    batch->tolerance = query_real(row, "tolerance");
    batch->tasks_per_job = query_int(row, "tasks_per_job");

    SCOPED_QUERY struct query *secrets = store_query(store, "slurm_load_secrets");
    while (query_next(secrets))
        list_add(&batch->secret, query_text(secrets, "path"));
    SCOPED_QUERY struct query *tasks = store_query(store, "slurm_load_tasks");
    while (query_next(tasks))
        read_task(store, tasks, &batch->tasks);
    return true;
}

char *batch_path(const char *results_path, const char *name)
{
    return xasprintf("%s/slurm/%s", results_path, name);
}

bool batch_exists(const char *results_path)
{
    SCOPED_FREE char *path = batch_path(results_path, "batch");
    return file_exists(path);
}

int batch_save(const struct batch *batch, const char *results_path, struct error *err)
{
    SCOPED_FREE char *path = batch_path(results_path, "batch");
    SCOPED_PARCEL struct parcel parcel = {0};
    if (parcel_create(&parcel, err))
        return -1;
    write_batch(parcel.store, batch);
    return parcel_send(&parcel, path, err);
}

int batch_load(struct batch *batch, const char *results_path, struct error *err)
{
    SCOPED_FREE char *path = batch_path(results_path, "batch");
    SCOPED_PARCEL struct parcel parcel = {0};
    if (parcel_fetch(&parcel, path, err))
        return -1;
    if (!parcel_open(&parcel, err) && read_batch(parcel.store, batch) &&
        !store_check(parcel.store, err))
        return 0;
    (void)error_set(err, "'%s' is damaged, or from another version of cugrade", path);
    return BATCH_FOREIGN;
}

void batch_free(struct batch *batch)
{
    nodes_free(&batch->nodes);
    list_free(&batch->secret);
    tasks_free(&batch->tasks);
    list_free(&batch->texts);
    *batch = (struct batch){0};
}

void batch_remove(const char *results_path)
{
    SCOPED_FREE char *folder = batch_path(results_path, "");
    SCOPED_LIST struct list paths = {0};
    folder_match(folder, "batch", &paths);
    folder_match(folder, "cugrade-*", &paths);
    for (size_t i = 0; i < paths.count; i++)
        folder_remove(paths.items[i]);
}

int batch_check_none(const char *results_path, struct error *err)
{
    if (!batch_exists(results_path))
        return 0;
    SCOPED_BATCH struct batch batch = {0};
    SCOPED_FREE char *path = batch_path(results_path, "batch");
    if (batch_load(&batch, results_path, err))
        return error_set(err,
                         "%s\nSlurm's jobs may be grading this class. To grade here, cancel those "
                         "named cugrade-* and remove that file.",
                         err->text);
    SCOPED_FREE char *cancel = queue_cancel_command(batch.name, batch.nodes.request);
    return error_set(err,
                     "Slurm's jobs are grading this class, and SLURM=1 picks them up; to grade "
                     "here instead, `%s` and remove '%s'",
                     cancel, path);
}

int nodes_save(const struct nodes *nodes, const char *results_path, struct error *err)
{
    SCOPED_FREE char *path = batch_path(results_path, "nodes");
    SCOPED_PARCEL struct parcel parcel = {0};
    if (parcel_create(&parcel, err))
        return -1;
    write_nodes(parcel.store, nodes);
    return parcel_send(&parcel, path, err);
}

int nodes_load(struct nodes *nodes, const char *results_path, struct error *err)
{
    SCOPED_FREE char *path = batch_path(results_path, "nodes");
    SCOPED_PARCEL struct parcel parcel = {0};
    if (parcel_fetch(&parcel, path, err) || parcel_open(&parcel, err))
        return -1;
    if (!read_nodes(parcel.store, nodes))
        return error_set(err, "'%s' is damaged, or from another version of cugrade", path);
    return 0;
}

void nodes_forget(const char *results_path)
{
    SCOPED_FREE char *path = batch_path(results_path, "nodes");
    folder_remove(path);
}

void nodes_free(struct nodes *nodes)
{
    list_free(&nodes->texts);
    *nodes = (struct nodes){0};
}
