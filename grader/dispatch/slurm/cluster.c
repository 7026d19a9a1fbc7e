#include "dispatch/slurm/cluster.h"

#include <stdio.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/text.h"
#include "dispatch/slurm/follow.h"
#include "dispatch/slurm/queue.h"

/* What Slurm allows in one array unless it is told otherwise. */
enum { MOST_TASKS = 1000 };

static const char EMULATOR[] = "emulator";

static const char *wanted_backend(const struct cluster *cluster)
{
    return cluster->grading->backend ? cluster->grading->backend : "auto";
}

static bool is_emulated(const struct cluster *cluster)
{
    return text_equal(cluster->nodes.gpu, EMULATOR);
}

static void add_control(struct batch *batch, const struct control_plan *control)
{
    batch->control_problem = (char *)control->test->exercise->name;
    batch->control_case = (char *)control->test->name;
    batch->usual_ms = control->usual_ms;
}

/* Returns as follow_batch does. */
static int run_batch(struct cluster *cluster, enum stage stage, const char *backend,
                     const struct tasks *tasks, struct error *err)
{
    const struct grading *grading = cluster->grading;
    SCOPED_TASKS struct tasks unique = {0};
    SCOPED_FREE char *name =
        xasprintf("cugrade-%.10s", tasks_add(&unique, NULL, "", "", "")->token);
    SCOPED_LIST struct list secret = {0};
    for (const char *const *path = grading->secret; path && *path; path++) {
        SCOPED_FREE char *absolute = realpath(*path, NULL);
        list_add(&secret, absolute);
    }
    size_t fewest = tasks->count / MOST_TASKS + 1, wanted = cluster->request.submissions_per_job;
    struct batch borrowed = {
        .name = name,
        .errand = cluster->errand,
        .stage = stage,
        .cases_version = (char *)grading->assignment->version,
        .nodes = cluster->nodes,
        .backend = (char *)backend,
        .sandbox = grading->jail,
        .secret = secret,
        .jobs = grading->jobs,
        .drift = grading->drift,
        .orders_per_task = wanted > fewest ? wanted : fewest,
        .tasks = *tasks,
    };
    if (cluster->workshop->control.test)
        add_control(&borrowed, &cluster->workshop->control);
    if (batch_save(&borrowed, grading->results->path, err))
        return -1;
    return follow_batch(cluster, &borrowed, err);
}

int cluster_run(struct cluster *cluster, enum stage stage, const struct tasks *tasks,
                struct error *err)
{
    int undone = run_batch(cluster, stage, is_emulated(cluster) ? EMULATOR : "gpu", tasks, err);
    /* Perhaps the nodes are no longer what they were. */
    if (undone > 0)
        nodes_forget(cluster->grading->results->path);
    return undone < 0 ? -1 : 0;
}

static int pick_up(struct cluster *cluster, struct error *err)
{
    const struct grading *grading = cluster->grading;
    SCOPED_BATCH struct batch batch = {0};
    bool legible = batch_load(&batch, grading->results->path, err) == 0;
    if (legible && text_equal(batch.cases_version, grading->assignment->version) &&
        text_equal(batch.nodes.request, cluster->nodes.request) &&
        batch.sandbox == (grading->jail != NULL)) {
        printf("Picking up the jobs %s.\n", batch.name);
        int undone = follow_batch(cluster, &batch, err);
        if (undone > 0)
            nodes_forget(grading->results->path);
        if (!undone && text_equal(batch.errand, cluster->errand))
            cluster->picked_up = batch.stage;
        return undone < 0 ? -1 : 0;
    }
    if (legible) {
        printf("Cancelling the jobs %s: the cases or the settings have changed.\n", batch.name);
        if (queue_cancel(batch.name, err))
            return -1;
    }
    batch_remove(grading->results->path);
    return 0;
}

static bool recall_nodes(struct cluster *cluster)
{
    struct nodes known = {0};
    struct error ignored;
    bool fits = nodes_load(&known, cluster->grading->results->path, &ignored) == 0 &&
                text_equal(known.request, cluster->nodes.request);
    nodes_free(fits ? &cluster->nodes : &known);
    if (fits)
        cluster->nodes = known;
    return fits;
}

static int survey(struct cluster *cluster, struct error *err)
{
    SCOPED_TASKS struct tasks tasks = {0};
    tasks_add(&tasks, NULL, "a look at a node", "", "");
    printf("Sending a job to see which GPU and toolkit the nodes have.\n");
    if (run_batch(cluster, STAGE_SURVEY, wanted_backend(cluster), &tasks, err))
        return -1;
    return recall_nodes(cluster) ? 0 : error_set(err, "the job left no word of what it found");
}

static int learn_nodes(struct cluster *cluster, struct error *err)
{
    if (!recall_nodes(cluster) && survey(cluster, err))
        return -1;
    if (is_emulated(cluster) && !text_equal(wanted_backend(cluster), EMULATOR)) {
        printf("The job found no usable GPU; its log says why.\nUsing the emulator: its results "
               "are provisional, and it skips the largest cases and all timing.\n");
        nodes_forget(cluster->grading->results->path);
    }
    return 0;
}

static void describe_nodes(const struct cluster *cluster, struct workshop *workshop)
{
    struct station *station = &workshop->station;
    station->course = cluster->grading->course;
    station->assignment = cluster->grading->assignment;
    station->toolkit.version = xstrdup(cluster->nodes.toolkit);
    workshop->flags = xstrdup(cluster->nodes.flags);
    if (is_emulated(cluster))
        return;
    struct gpu *gpu = ARRAY_ADD(station->gpus.items, station->gpus.count);
    snprintf(gpu->model, sizeof gpu->model, "%s", cluster->nodes.gpu);
    station->gpu = gpu;
}

int cluster_open(struct cluster *cluster, const struct grading *grading, struct workshop *workshop,
                 crew_listener *listener, void *context, struct error *err)
{
    *cluster = (struct cluster){grading, workshop, listener, .context = context};
    if (slurm_require("sbatch", err) ||
        slurm_request_read(&cluster->request, grading->assignment, grading->backend,
                           grading->slurm_options, err))
        return -1;
    SCOPED_FREE char *options = list_join(&cluster->request.options, " ");
    SCOPED_FREE char *students = grading->regraded ? list_join(grading->regraded, " ") : NULL;
    cluster->nodes.request = xasprintf("%s %s", wanted_backend(cluster), options);
    cluster->errand = students ? xasprintf("regrade %s", students) : xstrdup("grade");

    /* The logs name students and their results. */
    SCOPED_FREE char *folder = batch_path(grading->results->path, "");
    if (folder_make_private(folder, err) || pick_up(cluster, err) || learn_nodes(cluster, err))
        return -1;
    describe_nodes(cluster, workshop);
    return 0;
}

void cluster_close(struct cluster *cluster)
{
    slurm_request_free(&cluster->request);
    nodes_free(&cluster->nodes);
    free(cluster->errand);
}

int cluster_check_idle(const char *results_path, struct error *err)
{
    SCOPED_BATCH struct batch batch = {0};
    if (batch_load(&batch, results_path, err))
        return 0;
    SCOPED_FREE char *path = batch_path(results_path, "batch");
    return error_set(err,
                     "Slurm's jobs are grading this class, and SLURM=1 picks them up; to grade "
                     "here instead, `scancel --name=%s` and remove '%s'",
                     batch.name, path);
}
