#include "dispatch/local.h"

#include "dispatch/pool.h"
#include "dispatch/slurm/batch.h"
#include "dispatch/staff.h"

struct local {
    const struct executor_settings *settings;
    struct worker_env env;
    struct control control;
};

static int local_open(void **state, const struct executor_settings *settings,
                      struct executor_status *status, struct error *err)
{
    struct local *local = *state = xcalloc(1, sizeof *local);
    local->settings = settings;
    if (batch_check_none(settings->results_path, err) ||
        worker_env_open(&local->env, settings->course, settings->assignment, settings->results_path,
                        settings->backend, settings->jail, err))
        return -1;
    status->testbed = machine_testbed(&local->env.machine);
    status->asks_for_more = true;
    return 0;
}

static int local_run(void *state, enum stage stage, const struct tasks *tasks,
                     const struct control_case *control, struct error *err)
{
    (void)stage;
    struct local *local = state;
    if (worker_env_prepare(&local->env, err) ||
        (!local->control.plan.test &&
         staff_build_control(&local->control, &local->env, control, err)))
        return -1;
    return pool_run(&local->env, &local->control.plan, tasks, local->settings->workers,
                    local->settings->listener, err);
}

static void local_close(void *state)
{
    struct local *local = state;
    control_free(&local->control);
    worker_env_close(&local->env);
    free(local);
}

const struct executor LOCAL_EXECUTOR = {local_open, local_run, local_close};
