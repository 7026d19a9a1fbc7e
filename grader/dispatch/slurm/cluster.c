#include "dispatch/slurm/cluster.h"

#include <stdio.h>

#include "base/files.h"
#include "base/text.h"
#include "dispatch/slurm/follow.h"
#include "dispatch/slurm/queue.h"

/* What Slurm allows in one array unless it is told otherwise. */
enum { MOST_JOBS = 1000 };

struct cluster {
    const struct executor_settings *settings;
    struct slurm_request request;
    char *request_text; /* the backend and the options, by which the nodes are remembered */
    struct nodes nodes;
};

/* Returns as follow_batch does. */
static int run_batch(const struct cluster *cluster, enum stage stage, const char *backend,
                     const struct tasks *tasks, const struct control_case *control,
                     struct error *err)
{
    const struct executor_settings *settings = cluster->settings;
    SCOPED_TASKS struct tasks unique = {0};
    SCOPED_FREE char *name =
        xasprintf("cugrade-%.10s", tasks_add(&unique, NULL, "", "", "")->token);
    SCOPED_LIST struct list secret = {0};
    for (const char *const *path = settings->secret; path && *path; path++) {
        SCOPED_FREE char *absolute = realpath(*path, NULL);
        list_add(&secret, absolute);
    }
    size_t fewest = tasks->count / MOST_JOBS + 1, wanted = cluster->request.submissions_per_job;
    struct batch borrowed = {
        .name = name,
        .command = settings->command,
        .stage = stage,
        .cases_version = settings->assignment->version,
        .nodes = {.request = cluster->request_text, .testbed = cluster->nodes.testbed},
        .backend = backend,
        .sandbox = settings->jail,
        .secret = secret,
        .workers = settings->workers,
        .control_problem = control->test ? control->test->exercise->name : "",
        .control_case = control->test ? control->test->name : "",
        .usual_ms = control->usual_ms,
        .tolerance = control->tolerance,
        .tasks_per_job = wanted > fewest ? wanted : fewest,
        .tasks = *tasks,
    };
    if (batch_save(&borrowed, settings->results_path, err))
        return -1;
    return follow_batch(settings, &cluster->request, &borrowed, err);
}

static int cluster_run(void *state, enum stage stage, const struct tasks *tasks,
                       const struct control_case *control, struct error *err)
{
    const struct cluster *cluster = state;
    const char *backend = testbed_is_emulator(&cluster->nodes.testbed) ? "emulator" : "gpu";
    int undone = run_batch(cluster, stage, backend, tasks, control, err);
    /* The cause may be that the nodes have changed, so the next grading surveys them again. */
    if (undone > 0)
        nodes_forget(cluster->settings->results_path);
    return undone < 0 ? -1 : 0;
}

static bool still_fits(const struct cluster *cluster, const struct batch *batch)
{
    return text_equal(batch->cases_version, cluster->settings->assignment->version) &&
           text_equal(batch->nodes.request, cluster->request_text) &&
           batch->sandbox == (cluster->settings->jail != NULL);
}

/* Waits for the jobs of an interrupted grading, unless their results would be of no use. */
static int resume(const struct cluster *cluster, enum stage *resumed, struct error *err)
{
    const struct executor_settings *settings = cluster->settings;
    SCOPED_BATCH struct batch batch = {0};
    int status = batch_load(&batch, settings->results_path, err);
    if (status < 0)
        return -1;
    if (status == BATCH_FOREIGN) {
        printf("Dropping an earlier grading's batch, whose work is done anew: %s.\n", err->text);
    } else if (!still_fits(cluster, &batch)) {
        printf("Cancelling the jobs %s: the cases or the settings have changed.\n", batch.name);
        if (queue_cancel(batch.name, batch.nodes.request, err))
            return -1;
    } else {
        printf("Picking up the jobs %s.\n", batch.name);
        int undone = follow_batch(settings, &cluster->request, &batch, err);
        if (undone > 0)
            nodes_forget(settings->results_path);
        if (!undone && text_equal(batch.command, settings->command))
            *resumed = batch.stage;
        return undone < 0 ? -1 : 0;
    }
    batch_remove(settings->results_path);
    return 0;
}

static bool recall_nodes(struct cluster *cluster)
{
    struct error ignored;
    if (nodes_load(&cluster->nodes, cluster->settings->results_path, &ignored) == 0 &&
        text_equal(cluster->nodes.request, cluster->request_text))
        return true;
    nodes_free(&cluster->nodes);
    return false;
}

static int survey(struct cluster *cluster, struct error *err)
{
    SCOPED_TASKS struct tasks tasks = {0};
    tasks_add(&tasks, NULL, "a look at a node", "", "");
    printf("Sending a job to see which GPU and toolkit the nodes have.\n");
    if (run_batch(cluster, STAGE_SURVEY, cluster->settings->backend, &tasks,
                  &(struct control_case){0}, err))
        return -1;
    return recall_nodes(cluster) ? 0 : error_set(err, "the job did not report what it found");
}

static int learn_nodes(struct cluster *cluster, struct error *err)
{
    if (!recall_nodes(cluster) && survey(cluster, err))
        return -1;
    if (testbed_is_emulator(&cluster->nodes.testbed) &&
        !text_equal(cluster->settings->backend, "emulator")) {
        printf("The job found no usable GPU; its log says why.\nUsing the emulator: its results "
               "are provisional, and it skips the largest cases and all timing.\n");
        nodes_forget(cluster->settings->results_path);
    }
    return 0;
}

static int cluster_open(void **state, const struct executor_settings *settings,
                        struct executor_status *status, struct error *err)
{
    struct cluster *cluster = *state = xcalloc(1, sizeof *cluster);
    cluster->settings = settings;
    if (slurm_require("sbatch", err) ||
        slurm_request_read(&cluster->request, settings->assignment, settings->backend,
                           settings->slurm_options, err))
        return -1;
    SCOPED_FREE char *options = list_join(&cluster->request.options, " ");
    cluster->request_text = xasprintf("%s %s", settings->backend, options);

    /* The logs name students and their results. */
    SCOPED_FREE char *folder = batch_path(settings->results_path, "");
    if (folder_make_private(folder, err) ||
        (batch_exists(settings->results_path) && resume(cluster, &status->resumed, err)) ||
        learn_nodes(cluster, err))
        return -1;
    status->testbed = cluster->nodes.testbed;
    return 0;
}

static void cluster_close(void *state)
{
    struct cluster *cluster = state;
    slurm_request_free(&cluster->request);
    nodes_free(&cluster->nodes);
    free(cluster->request_text);
    free(cluster);
}

const struct executor SLURM_EXECUTOR = {cluster_open, cluster_run, cluster_close};
