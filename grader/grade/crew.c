#include "grade/crew.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "grade/progress.h"
#include "grade/worker.h"

enum { MOST_JOBS_A_GPU = 12, JOB_MEMORY_MIB = 1536, HOPELESS_AFTER = 6 };

struct crew {
    struct workshop *workshop;
    const struct orders *orders;
    crew_listener *listener;
    void *context;

    struct worker *workers;
    size_t worker_count;
    size_t *queue; /* indices of orders; one that is tried again is there twice */
    size_t next, queued;
    bool *retired; /* for each GPU */
    size_t gpu_count;
    int troubles_in_a_row;
    struct progress progress;
};

static volatile sig_atomic_t interrupted;

static void note_interrupt(int number)
{
    interrupted = number;
}

static size_t usual_jobs(const struct station *station)
{
    size_t jobs = CPU_COUNT(&station->cores.others);
    size_t memory_mib = (size_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) >> 20;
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
    if (turn_take(&turn, station->gpu, true, err) == 0 && station_check_gpu(station, err) == 0)
        return 0;
    crew->retired[gpu] = true;
    if (least_busy_gpu(crew) == crew->gpu_count)
        return -1;
    printf("Leaving a GPU out from now on: %s\n", err->text);
    return 0;
}

static int hear_trouble(struct crew *crew, const struct worker *worker, struct error *err)
{
    const struct order *order = &crew->orders->items[worker->order];
    const char *trouble = buffer_text(&worker->message);
    bool first_try = true;
    for (size_t i = crew->orders->count; i < crew->queued; i++)
        first_try &= crew->queue[i] != worker->order;
    if (first_try)
        crew->queue[crew->queued++] = worker->order;
    progress_trouble(&crew->progress, order, trouble, first_try);
    if (crew->listener(crew->context, order, trouble, err) || check_gpu(crew, worker->gpu, err))
        return -1;
    if (!crew->retired[worker->gpu] && ++crew->troubles_in_a_row >= HOPELESS_AFTER)
        return error_set(err, "%s", trouble);
    return 0;
}

static int hear(struct crew *crew, struct worker *worker, struct error *err)
{
    if (!worker_finish(worker))
        return interrupted ? 0 : hear_trouble(crew, worker, err);
    const struct order *order = &crew->orders->items[worker->order];
    crew->troubles_in_a_row = 0;
    progress_done(&crew->progress, order, buffer_text(&worker->message));
    return crew->listener(crew->context, order, NULL, err);
}

/* Returns how many workers are at work, or -1. */
static int hire(struct crew *crew, struct pollfd *pipes, struct error *err)
{
    int busy = 0;
    for (size_t i = 0; i < crew->worker_count; i++) {
        struct worker *worker = &crew->workers[i];
        if (!worker->pid && crew->next < crew->queued) {
            worker->gpu = least_busy_gpu(crew);
            worker->order = crew->queue[crew->next++];
            if (worker_start(worker, crew->workshop, &crew->orders->items[worker->order], err))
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
    while (!interrupted && (busy = hire(crew, pipes, err)) > 0) {
        if (poll(pipes, crew->worker_count, 1000) < 0 && errno != EINTR)
            return error_errno(err, "cannot wait for the workers");
        for (size_t i = 0; i < crew->worker_count; i++)
            if (pipes[i].revents && hear(crew, &crew->workers[i], err))
                return -1;
    }
    return interrupted ? error_set(err, "interrupted") : busy;
}

int crew_run(struct workshop *workshop, const struct orders *orders, int jobs,
             crew_listener *listener, void *context, struct error *err)
{
    const struct station *station = &workshop->station;
    struct crew crew = {workshop, orders, listener, context, .queued = orders->count};
    crew.worker_count = jobs ? (size_t)jobs : usual_jobs(station);
    crew.gpu_count = station->gpu ? station->gpus.count : 1;
    crew.workers = xcalloc(crew.worker_count, sizeof *crew.workers);
    crew.retired = xcalloc(crew.gpu_count, sizeof *crew.retired);
    crew.queue = xcalloc(2 * orders->count, sizeof *crew.queue);
    for (size_t i = 0; i < orders->count; i++)
        crew.queue[i] = i;
    progress_start(&crew.progress, orders->count, crew.worker_count);

    struct sigaction ours = {.sa_handler = note_interrupt}, on_interrupt, on_terminate;
    sigaction(SIGINT, &ours, &on_interrupt);
    sigaction(SIGTERM, &ours, &on_terminate);
    int status = work(&crew, err);
    for (size_t i = 0; i < crew.worker_count; i++)
        worker_dismiss(&crew.workers[i]);
    sigaction(SIGINT, &on_interrupt, NULL);
    sigaction(SIGTERM, &on_terminate, NULL);
    scratch_sweep();

    free(crew.workers);
    free(crew.retired);
    free(crew.queue);
    return status;
}
