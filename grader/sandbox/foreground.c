#include "sandbox/foreground.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* The pipe closes if the program starts, and otherwise carries errno. */
static _Noreturn void become(const struct job *job, int failure_fd)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (size_t i = 0; job->environment && i < job->environment->count; i++)
        putenv(job->environment->items[i]);
    execvp(job->argv[0], job->argv);
    int cause = errno;
    _exit(write(failure_fd, &cause, sizeof cause) > 0 ? 127 : 126);
}

int foreground_run(const struct job *job, struct outcome *outcome, struct error *err)
{
    int ends[2], cause = 0, status = 0;
    if (pipe2(ends, O_CLOEXEC))
        return error_errno(err, "cannot start '%s'", job->argv[0]);
    SCOPED_CLOSE int hear_fd = ends[0];
    SCOPED_CLOSE int tell_fd = ends[1];
    fflush(NULL);
    pid_t pid = fork();
    if (pid == 0)
        become(job, tell_fd);
    if (pid < 0)
        return error_errno(err, "cannot start '%s'", job->argv[0]);

    descriptor_release(&tell_fd);
    sighandler_t before = signal(SIGINT, SIG_IGN);
    bool failed = read(hear_fd, &cause, sizeof cause) > 0;
    (void)TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
    signal(SIGINT, before);
    *outcome = WIFSIGNALED(status)
                   ? (struct outcome){.ending = ENDING_SIGNALLED, .code = WTERMSIG(status)}
                   : (struct outcome){.ending = ENDING_EXITED, .code = WEXITSTATUS(status)};
    errno = cause;
    return failed ? error_errno(err, "cannot start '%s'", job->argv[0]) : 0;
}

int foreground_status(const struct outcome *outcome)
{
    return outcome->ending == ENDING_SIGNALLED ? 128 + outcome->code : outcome->code;
}
