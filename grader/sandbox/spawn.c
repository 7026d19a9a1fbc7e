#include "sandbox/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/files.h"
#include "sandbox/ulimit.h"

/* The descriptors that a new process gets, in the order of their numbers. */
enum { FD_INPUT, FD_OUTPUT, FD_ERRORS, FD_SHARED, FD_STATUS, FD_FILTER, FD_COUNT };
enum { MAX_DESCRIPTORS = 1024 };

static void add_binds(struct list *argv, const char *option, const struct list *paths)
{
    for (size_t i = 0; paths && i < paths->count; i++)
        list_add(argv, option, paths->items[i], paths->items[i]);
}

static void add_jail(struct list *argv, const struct job *job)
{
    list_extend(argv, &job->jail->options);
    add_binds(argv, "--ro-bind", job->readable);
    add_binds(argv, "--dev-bind", job->devices);
    list_add(argv, "--bind", job->folder, "/box", "--chdir", "/box");
    /* Both are tmpfs, where a job could otherwise hold memory that no limit counts. */
    list_add(argv, "--remount-ro", "/dev", "--remount-ro", "/");
    list_addf(argv, "--json-status-fd");
    list_addf(argv, "%d", FD_STATUS);
    list_addf(argv, "--seccomp");
    list_addf(argv, "%d", FD_FILTER);
    list_add(argv, "--");
}

static int open_filter(const struct job *job)
{
    const struct buffer *filter = job->threads_only ? &job->jail->threads_only : &job->jail->filter;
    int fd = memfd_create("filter", MFD_CLOEXEC);
    if (fd >= 0 && pwrite(fd, filter->data, filter->length, 0) != (ssize_t)filter->length)
        descriptor_release(&fd);
    return fd;
}

static void place_descriptors(int fds[FD_COUNT])
{
    /* First out of the way, so that none is overwritten before its turn. */
    for (int i = 0; i < FD_COUNT; i++)
        fds[i] = fds[i] < 0 ? -1 : fcntl(fds[i], F_DUPFD_CLOEXEC, FD_COUNT);
    for (int i = 0; i < MAX_DESCRIPTORS; i++)
        if (i >= FD_COUNT || fds[i] < 0 || dup2(fds[i], i) < 0)
            close(i);
}

static void set_limit(int resource, rlim_t value)
{
    setrlimit(resource, &(struct rlimit){value, value});
}

static void set_limits(const struct job *job)
{
    ulimit_reset();
    set_limit(RLIMIT_CORE, 0);
    if (job->disk_bytes)
        set_limit(RLIMIT_FSIZE, job->disk_bytes);
    if (job->cores)
        sched_setaffinity(0, sizeof *job->cores, job->cores);
    if (job->memory_bytes) {
        /* Should memory run out between two looks, the kernel takes this and not the grader. */
        SCOPED_CLOSE int fd = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
        dprintf(fd, "1000");
    }
}

static void set_variables(const struct list *variables)
{
    for (size_t i = 0; variables && i < variables->count; i++)
        putenv(variables->items[i]);
}

static void set_environment(const struct job *job)
{
    if (job->jail) {
        const char *path = getenv("PATH");
        char *kept = xstrdup(path ? path : "/usr/bin:/bin");
        clearenv();
        setenv("PATH", kept, 1);
        setenv("HOME", "/box", 1);
        set_variables(&job->jail->environment);
    }
    /* A relative name, since nvcc stumbles over spaces in this path. */
    if (job->folder)
        setenv("TMPDIR", job->jail ? "/box" : ".", 1);
    setenv("LC_ALL", "C", 1);
    set_variables(job->environment);
}

static _Noreturn void become(const struct job *job, char *const *argv, int fds[FD_COUNT],
                             pid_t parent)
{
    /* In a session of its own it cannot be hit by Ctrl-C, which would look like a crash. */
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(127);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (int number = 1; number < SIGSYS; number++)
        signal(number, SIG_DFL);

    place_descriptors(fds);
    if (!job->jail)
        fcntl(FD_STATUS, F_SETFD, FD_CLOEXEC);
    set_limits(job);
    set_environment(job);
    if (!job->folder || chdir(job->folder) == 0)
        execvp(argv[0], argv);
    dprintf(FD_STATUS, "%s", strerror(errno));
    _exit(127);
}

pid_t spawn(const struct job *job, int output_fd, int status_fd, struct error *err)
{
    SCOPED_LIST struct list argv = {0};
    if (job->jail)
        add_jail(&argv, job);
    list_add_all(&argv, (const char *const *)job->argv);

    SCOPED_CLOSE int input_fd = open(job->input ? job->input : "/dev/null", O_RDONLY | O_CLOEXEC);
    SCOPED_CLOSE int filter_fd = job->jail ? open_filter(job) : -1;
    int fds[FD_COUNT] = {input_fd,  output_fd, output_fd, job->shared_fd ? job->shared_fd : -1,
                         status_fd, filter_fd};
    pid_t parent = getpid();
    pid_t pid = input_fd < 0 || (job->jail && filter_fd < 0) ? -1 : fork();
    if (pid == 0)
        become(job, argv.items, fds, parent);
    return pid < 0 ? error_errno(err, "cannot start '%s'", job->argv[0]) : pid;
}
