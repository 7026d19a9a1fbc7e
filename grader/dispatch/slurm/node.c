#include "dispatch/slurm/node.h"

#include <stdio.h>

#include "base/text.h"
#include "dispatch/interrupt.h"
#include "dispatch/pool.h"
#include "dispatch/slurm/batch.h"
#include "dispatch/slurm/notes.h"
#include "dispatch/staff.h"
#include "sandbox/jail.h"

/* One job's part of the batch. */
struct share {
    const struct course *course;
    const struct assignment *assignment;
    const char *results_path, *notes;
    const struct batch *batch;
    struct tasks tasks; /* borrows the batch's strings */
    size_t *positions;  /* of those tasks in the batch */
};

static void find_tasks(struct share *share, size_t number)
{
    const struct batch *batch = share->batch;
    size_t first = number * batch->tasks_per_job;
    share->positions = xcalloc(batch->tasks_per_job, sizeof *share->positions);
    for (size_t i = first; i < first + batch->tasks_per_job && i < batch->tasks.count; i++) {
        if (note_says_done(share->notes, i))
            continue;
        share->positions[share->tasks.count] = i;
        *ARRAY_ADD(share->tasks.items, share->tasks.count) = batch->tasks.items[i];
    }
}

static int task_ended(void *context, const struct task *task, bool done, const char *message,
                      struct error *err)
{
    const struct share *share = context;
    return note_task(share->notes, share->positions[task - share->tasks.items], done, message, err);
}

static int survey(const struct share *share, const struct testbed *here, struct error *err)
{
    SCOPED_FREE char *message = xasprintf("%s, %s", here->gpu, here->toolkit);
    struct nodes nodes = {.request = share->batch->nodes.request, .testbed = *here};
    if (nodes_save(&nodes, share->results_path, err))
        return -1;
    return note_task(share->notes, 0, true, message, err);
}

static int check_node(const struct testbed *here, const struct testbed *wanted, struct error *err)
{
    if (testbed_equal(here, wanted))
        return 0;
    return error_set(err,
                     "the node has %s and %s, but the class is graded with %s and %s; if the nodes "
                     "differ, choose one kind with gres or constraint in [slurm]",
                     here->gpu, here->toolkit, wanted->gpu, wanted->toolkit);
}

static int run_share(struct share *share, struct error *err)
{
    const struct batch *batch = share->batch;
    if (!text_equal(batch->cases_version, share->assignment->version))
        return error_set(err, "the cases have changed since the job was submitted");
    SCOPED_JAIL struct jail jail = {0};
    SCOPED_WORKER_ENV struct worker_env env = {0};
    const char *const *secret = (const char *const *)batch->secret.items;
    if ((batch->sandbox &&
         worker_env_open_jail(&jail, share->course, share->results_path, secret, err)) ||
        worker_env_open(&env, share->course, share->assignment, share->results_path, batch->backend,
                        batch->sandbox ? &jail : NULL, err))
        return -1;
    struct testbed here = machine_testbed(&env.machine);
    if (batch->stage == STAGE_SURVEY)
        return survey(share, &here, err);

    struct control_case chosen = {
        assignment_case(share->assignment, batch->control_problem, batch->control_case),
        batch->usual_ms, batch->tolerance};
    SCOPED_CONTROL struct control control = {0};
    if (check_node(&here, &batch->nodes.testbed, err) || worker_env_prepare(&env, err) ||
        staff_build_control(&control, &env, &chosen, err))
        return -1;
    return pool_run(&env, &control.plan, &share->tasks, batch->workers,
                    (struct task_listener){task_ended, .context = share}, err);
}

static void report_trouble(const struct share *share, const char *message)
{
    struct error ignored;
    for (size_t i = 0; i < share->tasks.count; i++)
        note_task(share->notes, share->positions[i], false, message, &ignored);
    note_unfit_node(share->notes, message, &ignored);
}

int node_run(const struct course *course, const struct assignment *assignment,
             const char *results_path, const char *batch_name, size_t number, struct error *err)
{
    SCOPED_BATCH struct batch batch = {0};
    SCOPED_FREE char *notes = batch_path(results_path, batch_name);
    struct share share = {course, assignment, results_path, notes, .batch = &batch};
    scratch_sweep();
    int status = batch_load(&batch, results_path, err);
    if (!status && text_equal(batch.name, batch_name))
        find_tasks(&share, number);
    if (share.tasks.count)
        status = run_share(&share, err);
    else if (!status)
        printf("Nothing is left for this job to do.\n");

    /* To be cancelled, to run out of time or to outlast the batch says nothing against the node. */
    if (status && !interrupt_came() && batch_exists(results_path))
        report_trouble(&share, err->text);
    free(share.tasks.items);
    free(share.positions);
    return status ? -1 : 0;
}
