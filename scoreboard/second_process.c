#include "scoreboard/second_process.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

void second_process_start(struct second_process *process, struct results *results,
                          second_process_work work, const void *context)
{
    void *shared = mmap(NULL, sizeof *process->shared, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return;
    process->shared = shared;
    SCOPED_STORE_IMAGE struct store_image *image = store_take_image(results->store);
    pid_t parent = getpid(), pid = image ? fork() : -1;
    process->pid = pid > 0 ? pid : 0;
    if (pid)
        return;

    prctl(PR_SET_PDEATHSIG, SIGKILL);
    struct error *err = &process->shared->failure;
    struct results own = {results->path, store_open_image(image, err), -1};
    store_image_free(&image);
    _exit(getppid() != parent || !own.store || work(&own, process, context, err));
}

size_t second_process_next_item(struct second_process *process)
{
    return (process->shared ? process->shared : &process->alone)->next_item++;
}

int second_process_finish(struct second_process *process, struct error *err)
{
    int status = 0;
    while (process->pid && waitpid(process->pid, &status, 0) < 0)
        if (errno != EINTR)
            return error_errno(err, "cannot wait for the process that writes the reports");
    process->pid = 0;
    if (WIFSIGNALED(status))
        return error_set(err, "the process that writes the reports ended: %s",
                         strsignal(WTERMSIG(status)));
    if (!status)
        return 0;
    return error_set(err, "%s",
                     *process->shared->failure.text ? process->shared->failure.text
                                                    : "the process that writes the reports failed");
}

void second_process_stop(struct second_process *process)
{
    struct error unwanted;
    if (process->pid)
        kill(process->pid, SIGKILL);
    second_process_finish(process, &unwanted);
    if (process->shared)
        munmap(process->shared, sizeof *process->shared);
}
