/* saboteur LOG STEP NTH once|always COMMAND...
 *
 * Runs the command and sees every step that it or any process below it takes, in sandboxes too. It
 * writes each to LOG, and makes the NTH one that is called STEP fail. With `always`, that program
 * or folder fails from then on. The steps are
 *
 *   start PROGRAM OPTION   execve fails
 *   run PROGRAM OPTION     it dies midway: at its second write to a file, its first to anything
 *                          else, or its exit
 *   write FOLDER PROGRAM   making, writing, syncing or renaming a file there fails with ENOSPC
 *
 * OPTION is the first that cugrade gives the program, which tells its uses apart, or else a dash.
 * What grading has built is all one program, `runner`, with its file's name for OPTION: a machine
 * that can run none of a student's cannot run the canary either.
 * A line of the log ends in a tab and `own` if cugrade itself takes the step, in `child` if a
 * program that it started does, and in `struck` for a failure. The exit status is the command's, or
 * 77 if the kernel cannot pass system calls to a supervisor. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <seccomp.h>
#include <semaphore.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { UNSUPPORTED = 77, MOST_DOOMED = 1024 };

enum kind { EXECUTES, EXITS, WRITES, WRITES_PATH, WRITES_PATH_AT };

static struct call {
    const char *name;
    enum kind kind;
    int number;
} calls[] = {
    {"execve", EXECUTES, 0},
    {"exit_group", EXITS, 0},
    {"write", WRITES, 0},
    {"writev", WRITES, 0},
    {"pwrite64", WRITES, 0},
    {"ftruncate", WRITES, 0},
    {"fsync", WRITES, 0},
    {"fdatasync", WRITES, 0},
    {"mkdir", WRITES_PATH, 0},
    {"rename", WRITES_PATH, 0},
    {"openat", WRITES_PATH_AT, 0},
    {"mkdirat", WRITES_PATH_AT, 0},
    {"renameat", WRITES_PATH_AT, 0},
    {NULL, 0, 0},
};

static struct {
    int log_fd, notify_fd;
    sem_t is_listening;
    char here[PATH_MAX];
    const char *step;
    long left; /* such steps until the one that fails */
    bool always;
    struct doomed {
        pid_t pid;
        bool has_written;
    } doomed[MOST_DOOMED];
    size_t doomed_count;
} state;

static bool is_within(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length]);
}

/* A sandbox knows its folder as /box, and starts there. */
static bool is_temporary(const char *path)
{
    const char *temporary = getenv("TMPDIR");
    return is_within(path, ".") || is_within(path, "/box") ||
           (temporary && is_within(path, temporary));
}

static void read_link(pid_t pid, const char *name, char target[PATH_MAX])
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
    ssize_t length = readlink(path, target, PATH_MAX - 1);
    target[length < 0 ? 0 : length] = '\0';
}

static void read_descriptor(pid_t pid, int fd, char target[PATH_MAX])
{
    char name[32];
    snprintf(name, sizeof name, fd == AT_FDCWD ? "cwd" : "fd/%d", fd);
    read_link(pid, name, target);
}

/* Reads as text from one of the process's files in /proc, such as `mem`. */
static void read_proc(pid_t pid, const char *name, uint64_t offset, char text[PATH_MAX])
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t got = fd < 0 ? 0 : pread(fd, text, PATH_MAX - 1, (off_t)offset);
    text[got < 0 ? 0 : got] = '\0';
    if (fd >= 0)
        close(fd);
}

/* Logs the step, and says whether it is to fail. `shared` bytes of its name say what is broken. */
static bool fails(const char *step, size_t shared, bool is_own)
{
    bool is_broken = state.always && state.left == 0 && strncmp(step, state.step, shared) == 0;
    bool strikes = is_broken || (state.left > 0 && strcmp(step, state.step) == 0 && !--state.left);
    dprintf(state.log_fd, "%s\t%s\n", step, strikes ? "struck" : is_own ? "own" : "child");
    return strikes;
}

static void read_first_argument(const struct seccomp_notif *call, char argument[PATH_MAX])
{
    uint64_t address;
    memset(argument, 0, sizeof address);
    read_proc((pid_t)call->pid, "mem", call->data.args[1] + sizeof address, argument);
    memcpy(&address, argument, sizeof address);
    read_proc((pid_t)call->pid, "mem", address, argument);
}

/* `verb` is start or run. */
static bool program_fails(const char *verb, const char *name, const char *option, bool is_own)
{
    char step[3 * PATH_MAX];
    snprintf(step, sizeof step, "%s %s %s", verb, name, option);
    return fails(step, strlen(step) - strlen(option), is_own);
}

static int on_execute(const struct seccomp_notif *call, const char *caller)
{
    pid_t pid = (pid_t)call->pid;
    char path[PATH_MAX], seen[2 * PATH_MAX], argument[PATH_MAX];
    read_proc(pid, "mem", call->data.args[0], path);
    snprintf(seen, sizeof seen, "/proc/%d/%s/%s", pid, *path == '/' ? "root" : "cwd", path);
    if (access(seen, X_OK) || !strcmp(caller, "saboteur"))
        return 0; /* a search along PATH, or the command itself */
    read_first_argument(call, argument);
    argument[strcspn(argument, "=")] = '\0';
    const char *name = strcmp(basename(path), "cugrade") == 0 ? argument : basename(path);
    bool is_own = !strcmp(caller, "cugrade") || !strcmp(caller, "bwrap");
    const char *option = is_own && *argument == '-' ? argument : "-";
    if (is_own && is_temporary(path)) {
        option = name;
        name = "runner";
    }
    if (program_fails("start", name, option, is_own))
        return EIO;
    if (program_fails("run", name, option, is_own))
        state.doomed[state.doomed_count++ % MOST_DOOMED] = (struct doomed){pid, false};
    return 0;
}

/* The first process of a sandbox is deaf to a signal that it has no handler for, but SIGKILL. */
static void crash(pid_t pid)
{
    char status[PATH_MAX];
    read_proc(pid, "status", 0, status);
    const char *caught = strstr(status, "SigCgt:");
    bool handles = caught && strtoull(caught + strlen("SigCgt:"), NULL, 16) >> (SIGSEGV - 1) & 1;
    kill(pid, handles || !strstr(status, "\t1\nNSpgid:") ? SIGSEGV : SIGKILL);
}

static bool meets_its_doom(pid_t pid, bool writes_file)
{
    for (struct doomed *doomed = state.doomed; doomed < state.doomed + MOST_DOOMED; doomed++) {
        if (doomed->pid != pid)
            continue;
        if (writes_file && !doomed->has_written) {
            doomed->has_written = true;
            return false;
        }
        doomed->pid = 0;
        crash(pid);
        return true;
    }
    return false;
}

static int on_write(char *path, const char *caller)
{
    /* bwrap writes only to the root that it makes. */
    if (*path != '/' || is_within(path, "/dev") || is_within(path, "/proc") ||
        strstr(path, "/memfd:") || !strcmp(caller, "bwrap"))
        return 0;
    const char *folder = "TMPDIR";
    if (!is_temporary(path)) {
        *strrchr(path, '/') = '\0';
        size_t here = strlen(state.here);
        folder = !is_within(path, state.here) ? path : path[here] ? path + here + 1 : ".";
    }
    char step[4 * PATH_MAX];
    snprintf(step, sizeof step, "write %s %s", folder, caller);
    return fails(step, strlen(step) - strlen(caller), !strcmp(caller, "cugrade")) ? ENOSPC : 0;
}

/* Returns the errno that the call is to fail with, or 0. */
static int judge_call(const struct seccomp_notif *call)
{
    pid_t pid = (pid_t)call->pid;
    char program[PATH_MAX], folder[PATH_MAX], name[PATH_MAX], path[2 * PATH_MAX];
    read_link(pid, "exe", program);
    const char *caller = basename(program);
    const struct call *known = calls;
    while (known->name && known->number != call->data.nr)
        known++;
    if (known->kind == EXECUTES)
        return on_execute(call, caller);
    if (known->kind == EXITS)
        return meets_its_doom(pid, false) ? EIO : 0;
    if (known->kind == WRITES) {
        read_descriptor(pid, (int)call->data.args[0], path);
        return meets_its_doom(pid, *path == '/') ? EIO : on_write(path, caller);
    }
    bool is_at = known->kind == WRITES_PATH_AT;
    read_descriptor(pid, is_at ? (int)call->data.args[0] : AT_FDCWD, folder);
    read_proc(pid, "mem", call->data.args[is_at], name);
    snprintf(path, sizeof path, "%s%s%s", *name == '/' ? "" : folder, *name == '/' ? "" : "/",
             name);
    return on_write(path, caller);
}

/* This thread is older than the filter, and so is free of it. */
static void *supervise(void *unused)
{
    struct seccomp_notif *call;
    struct seccomp_notif_resp *answer;
    sem_wait(&state.is_listening);
    if (seccomp_notify_alloc(&call, &answer))
        abort();
    for (;;) {
        memset(call, 0, sizeof *call);
        if (seccomp_notify_receive(state.notify_fd, call))
            continue; /* its caller was killed meanwhile */
        int error = judge_call(call);
        *answer = (struct seccomp_notif_resp){
            .id = call->id, .error = -error, .flags = error ? 0 : SECCOMP_USER_NOTIF_FLAG_CONTINUE};
        seccomp_notify_respond(state.notify_fd, answer);
    }
    return unused;
}

static int listen_to_calls(void)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    int failed = !filter;
    for (struct call *call = calls; !failed && call->name; call++) {
        call->number = seccomp_syscall_resolve_name(call->name);
        failed = seccomp_rule_add(filter, SCMP_ACT_NOTIFY, call->number,
                                  strcmp(call->name, "openat") == 0,
                                  SCMP_A2(SCMP_CMP_MASKED_EQ, O_CREAT, O_CREAT));
    }
    return failed || seccomp_load(filter) ? -1 : seccomp_notify_fd(filter);
}

int main(int argc, char **argv)
{
    pthread_t supervisor;
    if (argc < 6 || !getcwd(state.here, sizeof state.here))
        return 2;
    state.log_fd = open(argv[1], O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    state.step = argv[2];
    state.left = strtol(argv[3], NULL, 10);
    state.always = strcmp(argv[4], "always") == 0;
    if (state.log_fd < 0 || sem_init(&state.is_listening, 0, 0) ||
        pthread_create(&supervisor, NULL, supervise, NULL))
        return 2;
    if ((state.notify_fd = listen_to_calls()) < 0)
        return UNSUPPORTED;
    sem_post(&state.is_listening);
    pid_t pid = fork();
    if (pid == 0) {
        execvp(argv[5], argv + 5);
        _exit(127);
    }
    int status;
    if (pid < 0 || waitpid(pid, &status, 0) < 0)
        return 2;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
