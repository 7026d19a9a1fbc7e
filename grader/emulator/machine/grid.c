/* Spreads a grid's blocks over the cores, and keeps it within the budget. */
#include "emulator/events.h"

#include <fenv.h>
#include <inttypes.h>
#include <pthread.h>
#include <sched.h>

enum {
    PAYMENT_STEPS = 1 << 14,
    BLOCK_START_STEPS = 8,
    /* Waking a thread costs more than a kernel smaller than this takes. */
    RECRUITING_STEPS = 1 << 12,
    /* A block that only spins for this many rounds may be waiting for one that has not started. */
    PATIENCE_ROUNDS = 32,
    MAX_RESIDENT_BLOCKS = DEVICE_MULTIPROCESSORS * MULTIPROCESSOR_BLOCKS,
    MAX_HELPERS = 63,
    HELPER_STACK_BYTES = 1 << 20,
};

static struct {
    pthread_mutex_t lock;
    pthread_cond_t called, finished;
    struct launch *launch; /* while it has blocks to give out */
    unsigned busy;
    bool started;
} helpers = {.lock = PTHREAD_MUTEX_INITIALIZER,
             .called = PTHREAD_COND_INITIALIZER,
             .finished = PTHREAD_COND_INITIALIZER};

static bool settle(struct worker *worker)
{
    uint64_t owed = worker->steps - worker->paid_steps;
    worker->paid_steps = worker->steps;
    return budget_spend(owed * WARP_LANES);
}

static void work(struct launch *launch);

static bool has_blocks_left(struct launch *launch)
{
    return launch->next_block < extent_volume(launch->grid) && !launch->status;
}

static void *help(__attribute__((unused)) void *unused)
{
    pthread_mutex_lock(&helpers.lock);
    for (;;) {
        while (!helpers.launch || !has_blocks_left(helpers.launch))
            pthread_cond_wait(&helpers.called, &helpers.lock);
        struct launch *launch = helpers.launch;
        helpers.busy++;
        pthread_mutex_unlock(&helpers.lock);
        work(launch);
        pthread_mutex_lock(&helpers.lock);
        helpers.busy--;
        pthread_cond_signal(&helpers.finished);
    }
    return NULL;
}

/* A helper that cannot be started only costs time. */
static void start_helpers(void)
{
    cpu_set_t cores;
    int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) - 1 : 0;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, HELPER_STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    for (int i = 0; i < count && i < MAX_HELPERS; i++)
        pthread_create(&(pthread_t){0}, &attributes, help, NULL);
    pthread_attr_destroy(&attributes);
}

static void recruit(struct worker *worker)
{
    if (worker->has_recruited || worker->steps < RECRUITING_STEPS)
        return;
    worker->has_recruited = true;
    if (anybody_listens() || !has_blocks_left(worker->launch))
        return;
    pthread_mutex_lock(&helpers.lock);
    if (!helpers.started)
        start_helpers();
    helpers.started = true;
    helpers.launch = worker->launch;
    pthread_cond_broadcast(&helpers.called);
    pthread_mutex_unlock(&helpers.lock);
}

void worker_pay(struct warp *warp, const struct instruction *op, unsigned lane)
{
    if (warp->worker->launch->status)
        _longjmp(warp->worker->escape, 1);
    if (!settle(warp->worker))
        thread_needs_gpu(warp, op, lane,
                         "is still running at the emulator's instruction limit, %" PRIu64
                         " over all threads; look for a loop that never ends",
                         budget_allowed());
    recruit(warp->worker);
}

/* Blames a thread that is still there, or else the first. */
static void pay_for(struct block *block)
{
    struct warp *warp = block->warps;
    while (!warp->path_count && warp + 1 < block->warps + block->warp_count)
        warp++;
    if (warp->path_count)
        worker_pay(warp, warp->paths->at->last, __builtin_ctz(warp->paths->mask));
    else
        worker_pay(block->warps, warp->root.function->blocks.items->first, 0);
}

/* The blocks that a worker runs in turn: nearly always one. Those past count are spare. */
struct residents {
    struct block *blocks[MAX_RESIDENT_BLOCKS];
    unsigned count;
};

static void admit(struct worker *worker, struct residents *residents)
{
    if (residents->count == MAX_RESIDENT_BLOCKS || worker->launch->status)
        return;
    uint64_t number = worker->launch->next_block++;
    if (number >= extent_volume(worker->launch->grid))
        return;
    struct block **block = &residents->blocks[residents->count++];
    *block = *block ? *block : block_create(worker);
    block_start(*block, number);
    worker->steps += BLOCK_START_STEPS;
}

/* Returns whether all blocks only spun. */
static bool run_round(struct worker *worker, struct residents *residents)
{
    bool only_spun = true;
    for (unsigned i = residents->count; i--;) {
        struct block *block = residents->blocks[i];
        enum progress progress = block_run(block);
        only_spun &= progress == PROGRESS_SPINNING;
        if (worker->steps - worker->paid_steps >= PAYMENT_STEPS)
            pay_for(block);
        if (progress == PROGRESS_DONE) {
            residents->blocks[i] = residents->blocks[--residents->count];
            residents->blocks[residents->count] = block;
        }
    }
    return only_spun;
}

static void run_blocks(struct worker *worker)
{
    struct residents residents = {0};
    unsigned idle_rounds = 0;
    admit(worker, &residents);
    while (residents.count) {
        idle_rounds = run_round(worker, &residents) ? idle_rounds + 1 : 0;
        recruit(worker);
        if (idle_rounds == PATIENCE_ROUNDS) {
            /* Or it waits for a worker that needs this core. */
            sched_yield();
            idle_rounds = 0;
            admit(worker, &residents);
        }
        if (!residents.count)
            admit(worker, &residents);
    }
    if (residents.blocks[0])
        pay_for(residents.blocks[0]);
}

static __attribute__((noinline)) void run_until_fault(struct worker *worker)
{
    if (!_setjmp(worker->escape))
        run_blocks(worker);
}

static void work(struct launch *launch)
{
    struct worker worker = {.launch = launch};
    fenv_t hosts;
    fegetenv(&hosts);
    fesetenv(FE_DFL_ENV);
    run_until_fault(&worker);
    fesetenv(&hosts);
    launch->thread_instructions += worker.thread_instructions;
    pool_free(&worker.pool);
}

void launch_run(struct launch *launch)
{
    const struct kernel *kernel = launch->kernel;
    for (size_t i = 0; i < kernel->argument_rows.count; i++) {
        const struct argument_row *row = &kernel->argument_rows.items[i];
        uint64_t value = 0;
        memcpy(&value, launch->parameters + row->offset, type_bits(row->type) / 8);
        literal_fill(row->row, type_extend(row->type, value));
    }
    ANNOUNCE(launch_began, launch);
    work(launch);
    pthread_mutex_lock(&helpers.lock);
    while (helpers.busy)
        pthread_cond_wait(&helpers.finished, &helpers.lock);
    helpers.launch = NULL;
    pthread_mutex_unlock(&helpers.lock);
    ANNOUNCE(launch_ended, launch);
}
