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
    /* A grid in which nothing else has happened for this many steps is taken to be stuck. */
    STUCK_STEPS = 1 << 26,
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

static void work_as_helper(struct launch *launch);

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
        work_as_helper(launch);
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

/* A thread that is still there, or else the first. */
struct suspect {
    struct warp *warp;
    const struct instruction *op;
    unsigned lane;
};

static struct suspect suspect_in(struct block *block)
{
    struct suspect found = {block->warps, block->warps->root.function->blocks.items->first, 0};
    for (struct warp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
        for (const struct path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
            found = (struct suspect){warp, path->at->last, __builtin_ctz(path->mask)};
            if (path->state == PATH_READY)
                return found;
        }
    }
    return found;
}

static void pay_for(struct block *block)
{
    struct suspect suspect = suspect_in(block);
    worker_pay(suspect.warp, suspect.op, suspect.lane);
}

/* The blocks that a worker runs in turn: nearly always one. Those past count are spare. */
struct residents {
    struct block *blocks[MAX_RESIDENT_BLOCKS];
    unsigned count;
};

static bool admit(struct worker *worker, struct residents *residents)
{
    if (residents->count == MAX_RESIDENT_BLOCKS || worker->launch->status)
        return false;
    uint64_t number = worker->launch->next_block++;
    if (number >= extent_volume(worker->launch->grid))
        return false;
    struct block **block = &residents->blocks[residents->count++];
    *block = *block ? *block : block_create(worker);
    block_start(*block, number);
    worker->steps += BLOCK_START_STEPS;
    return true;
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

/* All that a worker needs to go on, even on another thread. */
struct labour {
    struct worker worker;
    struct residents residents;
    bool may_pause;
    uint64_t known_progress, known_since, reported_at; /* the last two are steps */
};

static bool polls_host_memory(const struct worker *worker)
{
    for (size_t i = 0; i < RECENT_POLLS; i++) {
        const struct region *region = region_at(worker->polled_addresses[i]);
        if (region && region_is_hosts(region))
            return true;
    }
    return false;
}

/* The worker's blocks have only spun for a while, and there is no other block to start. */
static void weigh_wait(struct labour *labour)
{
    struct worker *worker = &labour->worker;
    struct launch *launch = worker->launch;
    if (!launch->waits_for_host && polls_host_memory(worker)) {
        pthread_mutex_lock(&helpers.lock);
        launch->waits_for_host = true;
        pthread_cond_signal(&helpers.finished);
        pthread_mutex_unlock(&helpers.lock);
    }
    if (launch->is_host_free || launch->progress != labour->known_progress) {
        labour->known_progress = launch->progress;
        labour->known_since = worker->steps;
    } else if (worker->steps - labour->known_since > STUCK_STEPS) {
        struct suspect suspect = suspect_in(labour->residents.blocks[0]);
        thread_needs_gpu(
            suspect.warp, suspect.op, suspect.lane,
            "keeps waiting for a value that no thread of its grid writes%s. That never "
            "ends, unless a kernel or copy in another stream is to write it, which "
            "the emulator cannot run meanwhile",
            launch->waits_for_host ? ", while the host waits for the kernel" : "");
    }
}

static void note_progress(struct labour *labour)
{
    struct worker *worker = &labour->worker;
    labour->known_since = worker->steps;
    if (worker->steps - labour->reported_at >= PAYMENT_STEPS) {
        labour->reported_at = worker->steps;
        worker->launch->progress++;
    }
}

/* Returns false if it has paused for the host. */
static bool run_blocks(struct labour *labour)
{
    struct worker *worker = &labour->worker;
    struct residents *residents = &labour->residents;
    unsigned idle_rounds = 0;
    admit(worker, residents);
    while (residents->count) {
        idle_rounds = run_round(worker, residents) ? idle_rounds + 1 : 0;
        if (!idle_rounds)
            note_progress(labour);
        recruit(worker);
        if (idle_rounds == PATIENCE_ROUNDS) {
            /* Or it waits for a worker that needs this core. */
            sched_yield();
            idle_rounds = 0;
            if (!admit(worker, residents))
                weigh_wait(labour);
            if (labour->may_pause && worker->launch->waits_for_host)
                return false;
        }
        if (!residents->count)
            admit(worker, residents);
    }
    if (residents->blocks[0])
        pay_for(residents->blocks[0]);
    return true;
}

static __attribute__((noinline)) bool run_until_fault(struct labour *labour)
{
    if (_setjmp(labour->worker.escape))
        return true;
    return run_blocks(labour);
}

/* Returns false if it has paused for the host. */
static bool work(struct labour *labour)
{
    struct worker *worker = &labour->worker;
    fenv_t hosts;
    fegetenv(&hosts);
    fesetenv(FE_DFL_ENV);
    bool is_done = run_until_fault(labour);
    fesetenv(&hosts);
    if (is_done) {
        worker->launch->thread_instructions += worker->thread_instructions;
        pool_free(&worker->pool);
        *labour = (struct labour){0};
    }
    return is_done;
}

static void work_as_helper(struct launch *launch)
{
    work(&(struct labour){.worker.launch = launch});
}

/* That of the thread that launches. It has no launch once it is done. */
static struct labour first_labour;

static bool run_rest(struct launch *launch, bool may_pause)
{
    first_labour.may_pause = may_pause;
    if (first_labour.worker.launch && !work(&first_labour))
        return false;
    pthread_mutex_lock(&helpers.lock);
    while (helpers.busy && !(may_pause && launch->waits_for_host))
        pthread_cond_wait(&helpers.finished, &helpers.lock);
    bool is_done = !helpers.busy;
    helpers.launch = NULL;
    pthread_mutex_unlock(&helpers.lock);
    if (is_done)
        ANNOUNCE(launch_ended, launch);
    return is_done;
}

bool launch_run(struct launch *launch)
{
    const struct kernel *kernel = launch->kernel;
    for (size_t i = 0; i < kernel->argument_rows.count; i++) {
        const struct argument_row *row = &kernel->argument_rows.items[i];
        uint64_t value = 0;
        memcpy(&value, launch->parameters + row->offset, type_bits(row->type) / 8);
        literal_fill(row->row, type_extend(row->type, value));
    }
    ANNOUNCE(launch_began, launch);
    first_labour.worker.launch = launch;
    return run_rest(launch, true);
}

void launch_resume(struct launch *launch)
{
    run_rest(launch, false);
}
