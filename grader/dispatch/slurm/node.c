#include "dispatch/slurm/node.h"

#include <stdio.h>

#include "base/files.h"
#include "base/text.h"
#include "dispatch/crew.h"
#include "dispatch/interrupt.h"
#include "dispatch/slurm/batch.h"
#include "dispatch/staff.h"
#include "sandbox/jail.h"

struct node_job {
    const struct course *course;
    const struct assignment *assignment;
    const char *results_path;
    const struct batch *batch;
    struct tasks share; /* borrows the batch's strings */
    size_t *places;     /* of those tasks in the batch */
};

static void find_share(struct node_job *job, size_t number)
{
    const struct batch *batch = job->batch;
    size_t first = number * batch->orders_per_task;
    job->places = xcalloc(batch->orders_per_task, sizeof *job->places);
    for (size_t i = first; i < first + batch->orders_per_task && i < batch->tasks.count; i++) {
        SCOPED_FREE char *done = note_path(batch, job->results_path, i, true);
        if (file_exists(done))
            continue;
        job->places[job->share.count] = i;
        *ARRAY_ADD(job->share.items, job->share.count) = batch->tasks.items[i];
    }
}

static int leave_note(const struct node_job *job, size_t index, bool done, bool node_is_unfit,
                      const char *words, struct error *err)
{
    SCOPED_FREE char *path = note_path(job->batch, job->results_path, job->places[index], done);
    struct note note = {getenv("SLURMD_NODENAME"), (char *)words, node_is_unfit};
    return note_save(&note, path, err);
}

static int hear(void *context, const struct task *task, bool done, const char *words,
                struct error *err)
{
    const struct node_job *job = context;
    return leave_note(job, task - job->share.items, done, false, words, err);
}

static int survey(const struct node_job *job, const struct nodes *here, struct error *err)
{
    SCOPED_FREE char *words = xasprintf("%s, %s", here->gpu, here->toolkit);
    struct nodes nodes = *here;
    if (nodes_save(&nodes, job->results_path, err))
        return -1;
    return leave_note(job, 0, true, false, words, err);
}

static int check_node(const struct nodes *here, const struct nodes *wanted, struct error *err)
{
    if (text_equal(here->gpu, wanted->gpu) && text_equal(here->toolkit, wanted->toolkit) &&
        text_equal(here->flags, wanted->flags))
        return 0;
    return error_set(err,
                     "the node has %s and %s, but the class is graded with %s and %s; if the nodes "
                     "differ, choose one kind with gres or constraint in [slurm]",
                     here->gpu, here->toolkit, wanted->gpu, wanted->toolkit);
}

static int work(struct node_job *job, struct error *err)
{
    const struct batch *batch = job->batch;
    if (!text_equal(batch->cases_version, job->assignment->version))
        return error_set(err, "the cases have changed since the job was submitted");
    SCOPED_JAIL struct jail jail = {0};
    SCOPED_WORKSHOP struct workshop workshop = {0};
    const char *const *secret = (const char *const *)batch->secret.items;
    if ((batch->sandbox &&
         workshop_open_jail(&jail, job->course, job->results_path, secret, err)) ||
        workshop_open(&workshop, job->course, job->assignment, job->results_path, batch->backend,
                      batch->sandbox ? &jail : NULL, err))
        return -1;
    const struct station *station = &workshop.station;
    struct nodes here = {batch->nodes.request, (char *)station_device(station),
                         station->toolkit.version, workshop.flags};
    if (batch->stage == STAGE_SURVEY)
        return survey(job, &here, err);

    const struct testcase *control =
        assignment_case(job->assignment, batch->control_problem, batch->control_case);
    if (check_node(&here, &batch->nodes, err) || workshop_prepare(&workshop, err) ||
        (control && staff_use_as_control(&workshop, control, batch->usual_ms, batch->drift, err)))
        return -1;
    return crew_run(&workshop, &job->share, batch->jobs, hear, job, err);
}

int node_run(const struct course *course, const struct assignment *assignment,
             const char *results_path, const char *batch_name, size_t number, struct error *err)
{
    SCOPED_BATCH struct batch batch = {0};
    if (batch_load(&batch, results_path, err))
        return -1;
    struct node_job job = {course, assignment, results_path, .batch = &batch};
    if (text_equal(batch.name, batch_name))
        find_share(&job, number);
    scratch_sweep();
    int status = 0;
    if (job.share.count)
        status = work(&job, err);
    else
        printf("Nothing is left for this job to do.\n");

    /* To be cancelled or to run out of time says nothing against the node. */
    struct error later;
    for (size_t i = 0; status && !interrupt_came() && i < job.share.count; i++)
        leave_note(&job, i, false, true, err->text, &later);
    free(job.share.items);
    free(job.places);
    return status;
}
