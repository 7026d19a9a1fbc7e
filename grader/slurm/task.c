#include "slurm/task.h"

#include <stdio.h>

#include "base/files.h"
#include "base/text.h"
#include "grade/crew.h"
#include "grade/interrupt.h"
#include "grade/staff.h"
#include "sandbox/jail.h"
#include "slurm/batch.h"

struct task {
    const struct course *course;
    const struct assignment *assignment;
    const char *results_path;
    const struct batch *batch;
    struct orders share; /* borrows the batch's strings */
    size_t *places;      /* of those orders in the batch */
};

static void find_share(struct task *task, size_t number)
{
    const struct batch *batch = task->batch;
    size_t first = number * batch->orders_per_task;
    task->places = xcalloc(batch->orders_per_task, sizeof *task->places);
    for (size_t i = first; i < first + batch->orders_per_task && i < batch->orders.count; i++) {
        SCOPED_FREE char *done = note_path(batch, task->results_path, i, true);
        if (file_exists(done))
            continue;
        task->places[task->share.count] = i;
        *ARRAY_ADD(task->share.items, task->share.count) = batch->orders.items[i];
    }
}

static int leave_note(const struct task *task, size_t index, bool done, bool node_is_unfit,
                      const char *words, struct error *err)
{
    SCOPED_FREE char *path = note_path(task->batch, task->results_path, task->places[index], done);
    struct note note = {getenv("SLURMD_NODENAME"), (char *)words, node_is_unfit};
    return note_save(&note, path, err);
}

static int hear(void *context, const struct order *order, bool done, const char *words,
                struct error *err)
{
    const struct task *task = context;
    return leave_note(task, order - task->share.items, done, false, words, err);
}

static int survey(const struct task *task, const struct nodes *here, struct error *err)
{
    SCOPED_FREE char *words = xasprintf("%s, %s", here->gpu, here->toolkit);
    struct nodes nodes = *here;
    if (nodes_save(&nodes, task->results_path, err))
        return -1;
    return leave_note(task, 0, true, false, words, err);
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

static int work(struct task *task, struct error *err)
{
    const struct batch *batch = task->batch;
    if (!text_equal(batch->cases_version, task->assignment->version))
        return error_set(err, "the cases have changed since the job was submitted");
    SCOPED_JAIL struct jail jail = {0};
    SCOPED_WORKSHOP struct workshop workshop = {0};
    const char *const *secret = (const char *const *)batch->secret.items;
    if ((batch->sandbox &&
         workshop_open_jail(&jail, task->course, task->results_path, secret, err)) ||
        workshop_open(&workshop, task->course, task->assignment, task->results_path, batch->backend,
                      batch->sandbox ? &jail : NULL, err))
        return -1;
    const struct station *station = &workshop.station;
    struct nodes here = {batch->nodes.request, (char *)station_device(station),
                         station->toolkit.version, workshop.flags};
    if (batch->stage == STAGE_SURVEY)
        return survey(task, &here, err);

    const struct testcase *control =
        assignment_case(task->assignment, batch->control_problem, batch->control_case);
    if (check_node(&here, &batch->nodes, err) || workshop_prepare(&workshop, err) ||
        (control && staff_use_as_control(&workshop, control, batch->usual_ms, batch->drift, err)))
        return -1;
    return crew_run(&workshop, &task->share, batch->jobs, hear, task, err);
}

int task_run(const struct course *course, const struct assignment *assignment,
             const char *results_path, const char *batch_name, size_t number, struct error *err)
{
    SCOPED_BATCH struct batch batch = {0};
    if (batch_load(&batch, results_path, err))
        return -1;
    struct task task = {course, assignment, results_path, .batch = &batch};
    if (text_equal(batch.name, batch_name))
        find_share(&task, number);
    scratch_sweep();
    int status = 0;
    if (task.share.count)
        status = work(&task, err);
    else
        printf("Nothing is left for this job to do.\n");

    /* To be cancelled or to run out of time says nothing against the node. */
    struct error later;
    for (size_t i = 0; status && !interrupt_came() && i < task.share.count; i++)
        leave_note(&task, i, false, true, err->text, &later);
    free(task.share.items);
    free(task.places);
    return status;
}
