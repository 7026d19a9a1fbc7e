#include "dispatch/crew.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "dispatch/interrupt.h"
#include "dispatch/progress.h"
#include "dispatch/worker.h"

enum { MOST_JOBS_A_GPU = 12, JOB_MEMORY_MIB = 1536, HOPELESS_AFTER = 6 };

struct crew {
    struct workshop *workshop;
    const struct tasks *tasks;
    crew_listener *listener;
    void *context;

    struct worker *workers;
    size_t worker_count;
    size_t *queue; /* indices of tasks; one that is tried again is added again */
    size_t next, queued;
    bool *tried;   /* for each task: it has met with trouble on a GPU that was well */
    bool *retired; /* for each GPU */
    size_t gpu_count;
    int troubles_in_a_row;
    struct progress progress;
};

static size_t allowed_memory_mib(void)
{
    const char *granted = getenv("SLURM_MEM_PER_NODE");
    size_t mib = granted ? strtoul(granted, NULL, 10) : 0;
    return mib ? mib : (size_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) >> 20;
}

static size_t usual_jobs(const struct station *station)
{
    size_t jobs = CPU_COUNT(&station->cores.others);
    size_t memory_mib = allowed_memory_mib();
    if (station->gpu && jobs > MOST_JOBS_A_GPU * station->gpus.count)
        jobs = MOST_JOBS_A_GPU * station->gpus.count;
    if (jobs > memory_mib / JOB_MEMORY_MIB)
        jobs = memory_mib / JOB_MEMORY_MIB;
    return jobs > station->gpus.count ? jobs : station->gpus.count + 1;
}

/* The working GPU with the fewest workers, or gpu_count if there is none. */
static size_t least_busy_gpu(const struct crew *crew)
{
    size_t best = crew->gpu_count, fewest = SIZE_MAX;
    for (size_t gpu = 0; gpu < crew->gpu_count; gpu++) {
        size_t load = 0;
        for (size_t i = 0; i < crew->worker_count; i++)
            load += crew->workers[i].pid && crew->workers[i].gpu == gpu;
        if (!crew->retired[gpu] && load < fewest) {
            best = gpu;
            fewest = load;
        }
    }
    return best;
}

static int check_gpu(struct crew *crew, size_t gpu, struct error *err)
{
    struct station *station = &crew->workshop->station;
    if (!station->gpu || crew->retired[gpu])
        return 0;
    station_choose(station, gpu);
    SCOPED_TURN struct turn turn = {0};
    bool is_well = !turn_take(&turn, station->gpu, true, err) && !station_check_gpu(station, err);
    if (is_well || interrupt_came())
        return 0;
    crew->retired[gpu] = true;
    if (least_busy_gpu(crew) == crew->gpu_count)
        return -1;
    printf("Leaving a GPU out from now on: %s\n", err->text);
    return 0;
}

static int hear_trouble(struct crew *crew, const struct worker *worker, struct error *err)
{
    const struct task *task = &crew->tasks->items[worker->task];
    const char *trouble = buffer_text(&worker->message);
    if (check_gpu(crew, worker->gpu, err))
        return -1;
    bool gpu_was_well = !crew->retired[worker->gpu];
    bool tries_again = !gpu_was_well || !crew->tried[worker->task];
    crew->tried[worker->task] |= gpu_was_well;
    progress_trouble(&crew->progress, task, trouble, tries_again);
    if (tries_again)
        *ARRAY_ADD(crew->queue, crew->queued) = worker->task;
    else if (crew->listener(crew->context, task, false, trouble, err))
        return -1;
    if (gpu_was_well && ++crew->troubles_in_a_row >= HOPELESS_AFTER)
        return error_set(err, "%s", trouble);
    return 0;
}

static int hear(struct crew *crew, struct worker *worker, struct error *err)
{
    if (!worker_finish(worker))
        return interrupt_came() ? 0 : hear_trouble(crew, worker, err);
    const struct task *task = &crew->tasks->items[worker->task];
    const char *summary = buffer_text(&worker->message);
    crew->troubles_in_a_row = 0;
    progress_done(&crew->progress, task, summary);
    return crew->listener(crew->context, task, true, summary, err);
}

/* Returns how many workers are at work, or -1. */
static int hire(struct crew *crew, struct pollfd *pipes, struct error *err)
{
    int busy = 0;
    for (size_t i = 0; i < crew->worker_count; i++) {
        struct worker *worker = &crew->workers[i];
        if (!worker->pid && crew->next < crew->queued) {
            worker->gpu = least_busy_gpu(crew);
            worker->task = crew->queue[crew->next++];
            if (worker_start(worker, crew->workshop, &crew->tasks->items[worker->task], err))
                return -1;
        }
        pipes[i] = (struct pollfd){worker->pid ? worker->pipe_fd : -1, POLLIN, 0};
        busy += worker->pid != 0;
    }
    return busy;
}

static int work(struct crew *crew, struct error *err)
{
    for (size_t gpu = 0; gpu < crew->gpu_count; gpu++)
        if (check_gpu(crew, gpu, err))
            return -1;
    SCOPED_FREE struct pollfd *pipes = xcalloc(crew->worker_count, sizeof *pipes);
    int busy = 0;
    while (!interrupt_came() && (busy = hire(crew, pipes, err)) > 0) {
        if (poll(pipes, crew->worker_count, 1000) < 0 && errno != EINTR)
            return error_errno(err, "cannot wait for the workers");
        for (size_t i = 0; i < crew->worker_count; i++)
            if (pipes[i].revents && hear(crew, &crew->workers[i], err))
                return -1;
    }
    return interrupt_came() ? error_set(err, "interrupted") : busy;
}

int crew_run(struct workshop *workshop, const struct tasks *tasks, int jobs,
             crew_listener *listener, void *context, struct error *err)
{
    const struct station *station = &workshop->station;
    struct crew crew = {workshop, tasks, listener, .context = context};
    crew.worker_count = jobs ? (size_t)jobs : usual_jobs(station);
    crew.gpu_count = station->gpu ? station->gpus.count : 1;
    crew.workers = xcalloc(crew.worker_count, sizeof *crew.workers);
    crew.retired = xcalloc(crew.gpu_count, sizeof *crew.retired);
    crew.tried = xcalloc(tasks->count, sizeof *crew.tried);
    for (size_t i = 0; i < tasks->count; i++)
        *ARRAY_ADD(crew.queue, crew.queued) = i;
    progress_start(&crew.progress, tasks->count, crew.worker_count);

    interrupt_catch();
    int status = work(&crew, err);
    for (size_t i = 0; i < crew.worker_count; i++)
        worker_dismiss(&crew.workers[i]);
    interrupt_release();
    scratch_sweep();

    free(crew.workers);
    free(crew.retired);
    free(crew.tried);
    free(crew.queue);
    return status;
}
