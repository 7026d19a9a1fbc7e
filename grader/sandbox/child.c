#include "sandbox/sandbox.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/text.h"
#include "sandbox/spawn.h"
#include "sandbox/watch.h"

enum { WATCH_EVERY_MS = 20, FREEZE_WAIT_MS = 10000, PIPE_BYTES = 1 << 20, KEPT_BYTES = 1 << 16 };

static int fail_start(struct child *child, const char *cause, struct error *err)
{
    SCOPED_FREE char *text = text_from_bytes(cause, strcspn(cause, "\n"));
    return error_set(err, "cannot start '%s'%s: %s", child->job.argv[0],
                     child->job.jail ? " in the sandbox" : "",
                     *text ? text : "the sandbox was killed");
}

static void read_status(struct child *child, bool whole, struct buffer *status)
{
    for (char byte; read(child->status_fd, &byte, 1) == 1 && (whole || byte != '\n');)
        buffer_add(status, &byte, 1);
}

/* bwrap's first line of JSON names the program's pid as our namespace sees it. */
static int learn_pid(struct child *child, struct error *err)
{
    static const char key[] = "\"child-pid\":";
    SCOPED_BUFFER struct buffer status = {0};
    read_status(child, false, &status);
    const char *found = strstr(buffer_text(&status), key);
    if (found)
        child->pid = (pid_t)strtol(found + strlen(key), NULL, 10);
    if (child->job.jail ? found != NULL : !status.length)
        return 0;
    child_finish(child, ENDING_EXITED, err);
    fail_start(child, buffer_text(status.length ? &status : &child->outcome.output), err);
    outcome_free(&child->outcome);
    return -1;
}

int child_start(struct child *child, const struct job *job, struct error *err)
{
    *child =
        (struct child){.job = *job, .output_fd = -1, .status_fd = -1, .started_ms = clock_ms()};
    child->next_watch_ms = child->started_ms + WATCH_EVERY_MS;
    child->oom_kills = watch_oom_kills();
    int output[2] = {-1, -1}, status[2] = {-1, -1};
    pid_t pid = pipe2(output, O_CLOEXEC) || pipe2(status, O_CLOEXEC)
                    ? error_errno(err, "cannot start '%s'", job->argv[0])
                    : spawn(job, output[1], status[1], err);
    descriptor_release(&output[1]);
    descriptor_release(&status[1]);
    if (pid < 0) {
        descriptor_release(&output[0]);
        descriptor_release(&status[0]);
        return -1;
    }
    fcntl(output[0], F_SETFL, O_NONBLOCK);
    fcntl(output[0], F_SETPIPE_SZ, PIPE_BYTES);
    child->outer = child->pid = pid;
    child->output_fd = output[0];
    child->status_fd = status[0];
    return learn_pid(child, err);
}

static void end(struct child *child, enum ending ending)
{
    if (child->outcome.ending == ENDING_NONE)
        child->outcome.ending = ending;
}

/* Takes at most one pipeful, so that a flood cannot keep us from the other limits. */
static void collect_output(struct child *child)
{
    const struct job *job = &child->job;
    struct buffer *kept = &child->outcome.output;
    size_t most = job->kept_bytes ? job->kept_bytes : KEPT_BYTES;
    char chunk[1 << 16];
    ssize_t got = -1;
    for (size_t total = 0;
         total <= PIPE_BYTES && (got = read(child->output_fd, chunk, sizeof chunk)) > 0;
         total += got) {
        size_t room = most - kept->length;
        buffer_add(kept, chunk, (size_t)got < room ? (size_t)got : room);
        child->printed_bytes += got;
    }
    if (got == 0)
        descriptor_release(&child->output_fd);
    if (job->output_bytes && child->printed_bytes > job->output_bytes)
        end(child, ENDING_OUTPUT_LIMIT);
}

/* Leaves it unreaped, so that its pid cannot pass to a stranger before child_finish. */
static bool has_exited(const struct child *child)
{
    siginfo_t info = {0};
    return waitid(P_PID, child->outer, &info, WEXITED | WNOHANG | WNOWAIT) || info.si_pid;
}

bool child_poll(struct child *child, double wait_ms)
{
    /* With the pipe closed nothing would wake us at the exit, which is usually imminent. */
    wait_ms = fmin(wait_ms, child->output_fd < 0 ? 0.5 : WATCH_EVERY_MS);
    struct timespec wait = {.tv_nsec = (long)(fmax(wait_ms, 0) * 1e6)};
    if (ppoll(&(struct pollfd){child->output_fd, POLLIN, 0}, 1, &wait, NULL) > 0)
        collect_output(child);

    double now_ms = clock_ms();
    if (has_exited(child)) {
        end(child, ENDING_EXITED);
    } else if (now_ms >= child->next_watch_ms) {
        end(child, watch_limits(child->pid, &child->job));
        child->next_watch_ms = now_ms + fmax(WATCH_EVERY_MS, 5 * (clock_ms() - now_ms));
    }
    return child->outcome.ending == ENDING_NONE;
}

static void record_status(struct outcome *outcome, int status)
{
    /* bwrap and the harness pass a signal on as 128 + its number, as shells do. */
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    bool signalled = code > 128 && code <= 128 + SIGSYS;
    outcome->code = signalled ? code - 128 : code;
    if (outcome->ending == ENDING_EXITED && signalled)
        outcome->ending = outcome->code == SIGXFSZ ? ENDING_DISK_LIMIT : ENDING_SIGNALLED;
}

/* The kernel kills a job that is still within its limit if the machine, or Slurm's job, has less
 * memory than that. The canary needs too little to show it. */
static int check_memory(const struct child *child, struct error *err)
{
    const struct outcome *outcome = &child->outcome;
    bool failed = outcome->ending == ENDING_SIGNALLED ||
                  (outcome->ending == ENDING_EXITED && outcome->code != 0);
    if (!failed || watch_oom_kills() == child->oom_kills)
        return 0;
    return error_set(err,
                     "'%s' failed while the machine was out of memory; give it more, work on fewer "
                     "submissions at once (JOBS=), or lower the assignment's [limits]",
                     path_name(child->job.argv[0]));
}

int child_finish(struct child *child, enum ending reason, struct error *err)
{
    if (!child->outer)
        return 0;
    bool exited = has_exited(child);
    end(child, exited ? ENDING_EXITED : reason);
    /* A jailed program is the init of its namespace: its death takes all others with it, and bwrap
     * returns only after that. */
    if (!child->job.jail || child->pid == child->outer)
        kill(-child->outer, SIGKILL);
    else if (!exited)
        kill(child->pid, SIGKILL);
    int status = 0;
    waitpid(child->outer, &status, 0);
    child->outer = 0;
    child->outcome.wall_ms = clock_ms() - child->started_ms;
    record_status(&child->outcome, status);
    collect_output(child);

    /* bwrap reports an exit code only for a program that it did start and did outlive. */
    SCOPED_BUFFER struct buffer report = {0};
    read_status(child, true, &report);
    descriptor_release(&child->output_fd);
    descriptor_release(&child->status_fd);
    if (child->job.jail && exited && !strstr(buffer_text(&report), "\"exit-code\""))
        return fail_start(child, WIFEXITED(status) ? buffer_text(&child->outcome.output) : "", err);
    return check_memory(child, err);
}

void child_freeze(const struct child *child)
{
    kill(child->pid, SIGSTOP);
    /* A thread that takes longer than this is held in the kernel, where it runs no student code. */
    double deadline_ms = clock_ms() + FREEZE_WAIT_MS;
    while (!watch_is_still(child->pid) && clock_ms() < deadline_ms)
        usleep(20);
}

void child_thaw(const struct child *child)
{
    kill(child->pid, SIGCONT);
}
