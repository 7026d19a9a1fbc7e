#include "dispatch/pool.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "dispatch/interrupt.h"
#include "dispatch/progress.h"
#include "dispatch/worker.h"
#include "judge/canary.h"

enum { MOST_WORKERS_A_GPU = 12, WORKER_MEMORY_MIB = 1536, MOST_TROUBLES_IN_A_ROW = 6 };

struct pool {
    const struct worker_env *env;
    const struct control_plan *control;
    const struct tasks *tasks;
    struct task_listener listener;

    struct worker *workers;
    size_t worker_count;
    size_t *queue; /* indices of tasks; one that is tried again is added again */
    size_t next, queued;
    bool *tried;       /* for each task: it has met with trouble on a GPU that works */
    size_t task_count; /* that have been queued */
    struct gpu_slot *slots;
    bool *retired; /* for each slot: its GPU has failed its check */
    size_t slot_count;
    int troubles_in_a_row;
    struct progress progress;
};

static size_t allowed_memory_mib(void)
{
    const char *granted = getenv("SLURM_MEM_PER_NODE");
    size_t mib = granted ? strtoul(granted, NULL, 10) : 0;
    return mib ? mib : (size_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) >> 20;
}

static size_t usual_workers(const struct machine *machine, const struct gpu_slot *slot)
{
    size_t count = CPU_COUNT(&slot->cores.others);
    size_t memory_mib = allowed_memory_mib();
    if (slot->gpu && count > MOST_WORKERS_A_GPU * machine->gpus.count)
        count = MOST_WORKERS_A_GPU * machine->gpus.count;
    if (count > memory_mib / WORKER_MEMORY_MIB)
        count = memory_mib / WORKER_MEMORY_MIB;
    return count > machine->gpus.count ? count : machine->gpus.count + 1;
}

/* The working slot with the fewest workers, or slot_count if there is none. */
static size_t least_busy_slot(const struct pool *pool)
{
    size_t best = pool->slot_count, fewest = SIZE_MAX;
    for (size_t slot = 0; slot < pool->slot_count; slot++) {
        size_t load = 0;
        for (size_t i = 0; i < pool->worker_count; i++)
            load += pool->workers[i].pid && pool->workers[i].slot == slot;
        if (!pool->retired[slot] && load < fewest) {
            best = slot;
            fewest = load;
        }
    }
    return best;
}

static int check_gpu(struct pool *pool, size_t index, struct error *err)
{
    const struct gpu_slot *slot = &pool->slots[index];
    if (!slot->gpu || pool->retired[index])
        return 0;
    SCOPED_TURN struct turn turn = {0};
    bool works = !turn_take(&turn, slot->gpu, true, err) &&
                 !canary_run(&pool->env->machine, slot, NULL, err);
    if (works || interrupt_came())
        return 0;
    pool->retired[index] = true;
    if (least_busy_slot(pool) == pool->slot_count)
        return -1;
    printf("Leaving a GPU out from now on: %s\n", err->text);
    return 0;
}

static int handle_trouble(struct pool *pool, const struct worker *worker, struct error *err)
{
    const struct task *task = &pool->tasks->items[worker->task];
    const char *trouble = buffer_text(&worker->message);
    if (check_gpu(pool, worker->slot, err))
        return -1;
    bool gpu_works = !pool->retired[worker->slot];
    bool tries_again = !gpu_works || !pool->tried[worker->task];
    pool->tried[worker->task] |= gpu_works;
    progress_trouble(&pool->progress, task, trouble, tries_again);
    if (tries_again)
        *ARRAY_ADD(pool->queue, pool->queued) = worker->task;
    else if (pool->listener.task_ended(pool->listener.context, task, false, trouble, err))
        return -1;
    if (gpu_works && ++pool->troubles_in_a_row >= MOST_TROUBLES_IN_A_ROW)
        return error_set(err, "%s", trouble);
    return 0;
}

static void update_estimate(struct pool *pool, const struct task *task)
{
    struct long_calls sum = {0};
    pool->progress.unbuilt = 0;
    for (size_t i = 0; i < pool->worker_count; i++) {
        const struct worker_tally *tally = pool->workers[i].tally;
        sum.owed_ms += tally->long_calls.owed_ms / (double)pool->slot_count;
        sum.paid_ms += tally->long_calls.paid_ms / (double)pool->slot_count;
        pool->progress.unbuilt += tally->unbuilt;
    }
    pool->progress.long_calls = sum;
    pool->progress.expects_further_rounds =
        pool->slots[0].gpu && task->rounds && !task->first_round && pool->task_count > 1;
}

static int handle_ending(struct pool *pool, struct worker *worker, struct error *err)
{
    enum worker_ending ending = worker_finish(worker);
    if (ending == WORKER_TROUBLE)
        return interrupt_came() ? 0 : handle_trouble(pool, worker, err);
    const struct task *task = &pool->tasks->items[worker->task];
    const char *message = buffer_text(&worker->message);
    if (ending == WORKER_DONE) {
        pool->troubles_in_a_row = 0;
        update_estimate(pool, task);
        progress_done(&pool->progress, task, message);
    } else {
        /* A second try would end in the same way, and other submissions are not affected. */
        progress_trouble(&pool->progress, task, message, false);
    }
    return pool->listener.task_ended(pool->listener.context, task, ending == WORKER_DONE, message,
                                     err);
}

static void queue_new_tasks(struct pool *pool)
{
    while (pool->task_count < pool->tasks->count) {
        *ARRAY_ADD(pool->queue, pool->queued) = pool->task_count;
        *ARRAY_ADD(pool->tried, pool->task_count) = false;
    }
    pool->progress.total = pool->task_count;
}

/* Returns how many workers are at work, or -1. */
static int start_workers(struct pool *pool, struct pollfd *pipes, struct error *err)
{
    int busy = 0;
    bool may_have_more = pool->listener.has_room;
    for (size_t i = 0; i < pool->worker_count; i++) {
        struct worker *worker = &pool->workers[i];
        if (!worker->pid && pool->next == pool->queued && may_have_more) {
            if (pool->listener.has_room(pool->listener.context, err))
                return -1;
            queue_new_tasks(pool);
            may_have_more = pool->next < pool->queued;
        }
        if (!worker->pid && pool->next < pool->queued) {
            worker->slot = least_busy_slot(pool);
            worker->task = pool->queue[pool->next++];
            if (worker_start(worker, pool->env, &pool->slots[worker->slot], pool->control,
                             &pool->tasks->items[worker->task], err))
                return -1;
        }
        pipes[i] = (struct pollfd){worker->pid ? worker->pipe_fd : -1, POLLIN, 0};
        busy += worker->pid != 0;
    }
    return busy;
}

static int work(struct pool *pool, struct error *err)
{
    /* Ahead of its first run, so that no card is left out for what a compiler did. */
    if (pool->env->machine.gpus.count && canary_prepare(&pool->env->machine, err))
        return -1;
    for (size_t slot = 0; slot < pool->slot_count; slot++)
        if (check_gpu(pool, slot, err))
            return -1;
    SCOPED_FREE struct pollfd *pipes = xcalloc(pool->worker_count, sizeof *pipes);
    int busy = 0;
    while (!interrupt_came() && (busy = start_workers(pool, pipes, err)) > 0) {
        if (poll(pipes, pool->worker_count, 250) < 0 && errno != EINTR)
            return error_errno(err, "cannot wait for the workers");
        for (size_t i = 0; i < pool->worker_count; i++)
            if (pipes[i].revents && handle_ending(pool, &pool->workers[i], err))
                return -1;
    }
    return interrupt_came() ? error_set(err, "interrupted") : busy;
}

int pool_run(const struct worker_env *env, const struct control_plan *control,
             const struct tasks *tasks, int workers, struct task_listener listener,
             struct error *err)
{
    struct pool pool = {env, control, tasks, listener, .slot_count = slot_count(&env->machine)};
    pool.slots = xcalloc(pool.slot_count, sizeof *pool.slots);
    for (size_t i = 0; i < pool.slot_count; i++)
        slot_open(&pool.slots[i], &env->machine, i);
    pool.worker_count = workers ? (size_t)workers : usual_workers(&env->machine, &pool.slots[0]);
    pool.workers = xcalloc(pool.worker_count, sizeof *pool.workers);
    size_t shared_bytes = pool.worker_count * sizeof(struct worker_tally);
    struct worker_tally *shared = memory_share(shared_bytes, err);
    for (size_t i = 0; shared && i < pool.worker_count; i++)
        pool.workers[i].tally = &shared[i];
    pool.retired = xcalloc(pool.slot_count, sizeof *pool.retired);
    progress_start(&pool.progress, tasks->count, pool.worker_count);
    queue_new_tasks(&pool);

    interrupt_catch();
    int status = shared ? work(&pool, err) : -1;
    for (size_t i = 0; i < pool.worker_count; i++)
        worker_kill(&pool.workers[i]);
    interrupt_release();
    scratch_sweep();

    for (size_t i = 0; i < pool.slot_count; i++)
        slot_close(&pool.slots[i]);
    if (shared)
        munmap(shared, shared_bytes);
    free(pool.slots);
    free(pool.workers);
    free(pool.retired);
    free(pool.tried);
    free(pool.queue);
    return status;
}
