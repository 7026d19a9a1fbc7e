#include "dispatch/worker.h"

#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/fork.h"
#include "dispatch/inbox.h"
#include "dispatch/interrupt.h"
#include "dispatch/staff.h"

static void summarise(const struct control_plan *control, const struct task *task,
                      const struct run_result *result, int fd)
{
    size_t unchecked = run_result_count(result, VERDICT_NEEDS_GPU);
    size_t passed = run_result_count(result, VERDICT_PASSED);
    if (result->detail)
        dprintf(fd, "%s: %.200s", result->status, result->detail);
    else if (task->first_round)
        dprintf(fd, "timed further");
    else
        dprintf(fd, "%zu of %zu passed", passed, passed + run_result_count_failures(result));
    if (unchecked)
        dprintf(fd, ", %zu need a GPU", unchecked);
    double worst = 0;
    for (size_t i = 0; i < result->drift_count; i++)
        worst = fabs(result->drifts[i]) > fabs(worst) ? result->drifts[i] : worst;
    if (fabs(worst) > control->tolerance)
        dprintf(fd, "; the control drifted by %+.0f%%, so it was measured again", 100 * worst);
}

static volatile sig_atomic_t was_suspended;

static void note_suspension(int number)
{
    was_suspended = number;
}

/* Time limits run on under Ctrl-Z and while Slurm has a job suspended. */
static int check_suspension(const struct run_result *result, struct error *err)
{
    if (was_suspended && run_result_count_failures(result))
        return error_set(err, "it failed a case, but grading was suspended meanwhile");
    return 0;
}

static enum worker_ending run_task(const struct worker_env *env, const struct gpu_slot *slot,
                                   const struct control_plan *control, const struct task *task,
                                   struct worker_tally *tally, int fd)
{
    signal(SIGCONT, note_suspension);
    cores_move_to(&slot->cores.others);
    const struct assignment *assignment = env->machine.assignment;
    struct testbed testbed = machine_testbed(&env->machine);
    SCOPED_RUN_RESULT struct run_result result = {0};
    struct error err;
    run_result_init(&result, assignment);
    int status = task->submission_id
                     ? submission_judge(env, slot, task, control, &tally->long_calls, &result, &err)
                     : staff_judge(env, slot, task->rounds, &result, &err);
    if (status || check_suspension(&result, &err) ||
        inbox_write(env->results_path, assignment->version, &testbed, task, &result, &err)) {
        dprintf(fd, "%s", err.text);
        return status == SUBMISSION_UNREADABLE ? WORKER_BAD_UPLOAD : WORKER_TROUBLE;
    }
    tally->unbuilt += result.detail != NULL;
    summarise(control, task, &result, fd);
    return WORKER_DONE;
}

int worker_start(struct worker *worker, const struct worker_env *env, const struct gpu_slot *slot,
                 const struct control_plan *control, const struct task *task, struct error *err)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC))
        return error_errno(err, "cannot start a worker");
    pid_t pid = fork_bound();
    if (pid == 0) {
        interrupt_release();
        _exit(run_task(env, slot, control, task, worker->tally, ends[1]));
    }
    int status = pid < 0 ? error_errno(err, "cannot start a worker") : 0;
    close(ends[1]);
    if (status) {
        close(ends[0]);
        return -1;
    }
    worker->pid = pid;
    worker->pipe_fd = ends[0];
    return 0;
}

enum worker_ending worker_finish(struct worker *worker)
{
    buffer_free(&worker->message);
    char chunk[1024];
    for (ssize_t got; (got = read(worker->pipe_fd, chunk, sizeof chunk)) > 0;)
        buffer_add(&worker->message, chunk, got);
    descriptor_release(&worker->pipe_fd);
    int status = fork_wait(&worker->pid);
    worker->tally->long_calls.owed_ms = 0;
    if (WIFSIGNALED(status))
        buffer_printf(&worker->message, "the worker was ended by a signal: %s",
                      strsignal(WTERMSIG(status)));
    if (WIFEXITED(status) && WEXITSTATUS(status) == WORKER_BAD_UPLOAD)
        return WORKER_BAD_UPLOAD;
    return status == 0 ? WORKER_DONE : WORKER_TROUBLE;
}

void worker_kill(struct worker *worker)
{
    if (worker->pid) {
        kill(worker->pid, SIGKILL);
        worker_finish(worker);
    }
    buffer_free(&worker->message);
}
