/* The one place that starts processes.
 *
 * A job with a jail runs under bubblewrap and seccomp: it sees the system's toolchain, its own
 * folder, and whatever the job adds. A job without one is held to the same limits but sees what
 * the user sees; that is for trusted tools, and for selfcheck, where the code is the user's own.
 *
 * Two kinds of failure are kept apart throughout. Whatever the program does, however bad, is an
 * outcome. A return of -1 means that the machine or the sandbox failed, and blames nobody. */
#ifndef CUGRADE_SANDBOX_H
#define CUGRADE_SANDBOX_H

#include <sched.h>
#include <sys/types.h>

#include "base/buffer.h"
#include "base/list.h"

/* What all jailed jobs have in common. sandbox/jail.h makes one. */
struct jail {
    struct list options;        /* bwrap and its first arguments */
    struct list environment;    /* NAME=value, unless a job sets another value */
    struct buffer filter;       /* seccomp program for every job */
    struct buffer threads_only; /* a stricter one, which allows no child process */
};

/* Describes a child process. */
struct job {
    char *const *argv;
    const struct jail *jail;

    /* Where it starts, and all that it may write. A jailed job knows it as /box, so arguments
     * should name files in it by relative paths. NULL leaves a trusted tool where we are. */
    const char *folder;
    const struct list *readable;    /* further files and folders, at their own absolute paths */
    const struct list *devices;     /* nodes under /dev */
    const struct list *environment; /* NAME=value; a jailed job also gets PATH and its jail's */
    const char *input;              /* a file for its standard input; otherwise that is empty */
    int shared_fd;                  /* becomes its descriptor 3, unless 0 */
    bool threads_only;              /* a jailed job may start no other process */

    /* 0 means no limit. */
    double wall_ms;
    size_t memory_bytes; /* resident, over all its processes */
    size_t disk_bytes;   /* in its folder */
    size_t output_bytes; /* standard output and error together */
    size_t tasks;        /* processes and threads */

    const cpu_set_t *cores; /* NULL for the same as ours */
    size_t kept_bytes;      /* how much output to keep, from its start; 0 means 64 KiB */
};

enum ending {
    ENDING_NONE, /* it is still running */
    ENDING_EXITED,
    ENDING_SIGNALLED,
    ENDING_TIME_LIMIT,
    ENDING_MEMORY_LIMIT,
    ENDING_DISK_LIMIT,
    ENDING_OUTPUT_LIMIT,
    ENDING_TASK_LIMIT,
};

struct outcome {
    enum ending ending;
    int code; /* the exit status or the signal */
    double wall_ms;
    struct buffer output;
};

#define SCOPED_OUTCOME SCOPED(outcome_free)

/* Runs job to its end. Returns 0 and fills *outcome even if the program crashed, -1 if it could
 * not be started or the machine ran out of memory. No child survives. */
int sandbox_run(const struct job *job, struct outcome *outcome, struct error *err);

/* For trusted tools: like sandbox_run, but anything other than exit status 0 is an error that
 * quotes the output. `output` may be NULL. */
int sandbox_run_tool(const struct job *job, struct buffer *output, struct error *err);

/* The same for several, side by side. */
int sandbox_run_tools(const struct job *jobs, size_t count, struct error *err);

bool outcome_succeeded(const struct outcome *outcome);

/* Such as "exited with status 1" or "used more than 4096 MiB of memory". Free it. */
char *outcome_describe(const struct outcome *outcome, const struct job *job);

void outcome_free(struct outcome *outcome);

/* A job that runs while its parent does something else. The job's argv, folder and jail must
 * outlive it. Its wall_ms is the parent's to enforce. */
struct child {
    struct job job;
    pid_t pid;   /* the program */
    pid_t outer; /* our own child, until it is reaped: bwrap if there is a jail */
    int output_fd, status_fd;
    size_t printed_bytes;
    size_t oom_kills; /* the machine's count at its start */
    double started_ms, next_watch_ms;
    struct outcome outcome;
};

int child_start(struct child *child, const struct job *job, struct error *err);

/* Collects output and enforces the limits, for up to wait_ms. Returns whether it still runs. */
bool child_poll(struct child *child, double wait_ms);

/* Kills whatever is left of it, for the given reason unless it has ended already. Returns -1 if
 * the sandbox failed, or the program did while the machine was out of memory. The caller frees
 * child->outcome. */
int child_finish(struct child *child, enum ending reason, struct error *err);

/* Returns once no thread of a threads_only child runs any more, or it has ended. */
void child_freeze(const struct child *child);
void child_thaw(const struct child *child);

#endif
