#include "emulator/checks/timelines.h"

/* Past these, all tasks so far count as waited for. */
enum { MAX_COLUMNS = 64, MAX_CLOCKS = 512, MAX_RECORDS = 1 << 22 };

struct clock {
    timeline owner;
    uint32_t done_before[MAX_COLUMNS];
};

/* A stream that has had tasks. */
struct column {
    timeline stream;
    uint32_t first_start, last_start;
};

struct stint {
    uint32_t start;
    uint64_t block;
};

/* All of it is dropped whenever the host has waited for everything. */
static struct history {
    struct pool pool;
    uint32_t start;
    LIST(struct clock) clocks;
    LIST(struct column) columns;
    LIST(struct task) tasks;
    LIST(struct stint) stints;
    struct clock running; /* the running task's */
} history = {.start = 1};

struct times times = {.now = 1};

static void forget(void)
{
    pool_free(&history.pool);
    history = (struct history){.start = time_tick()};
}

static struct clock *find_clock(timeline owner)
{
    for (size_t i = 0; i < history.clocks.count; i++)
        if (history.clocks.items[i].owner == owner)
            return &history.clocks.items[i];
    return NULL;
}

static struct clock *clock_of(timeline owner)
{
    struct clock *clock = find_clock(owner);
    if (!clock)
        (clock = LIST_ADD(&history.pool, history.clocks))->owner = owner;
    return clock;
}

/* A column that is not finished is done only before its first task, or where the clock says. */
static uint32_t all_done_before(const struct clock *clock)
{
    uint32_t time = UINT32_MAX;
    for (size_t i = 0; i < history.columns.count; i++) {
        const struct column *column = &history.columns.items[i];
        uint32_t done = clock->done_before[i] ? clock->done_before[i] : column->first_start;
        time = done <= column->last_start && done < time ? done : time;
    }
    return time;
}

static void waited(timeline waiter, timeline awaited)
{
    if (awaited == TIMELINE_ALL || history.clocks.count >= MAX_CLOCKS) {
        forget();
        return;
    }
    if (!find_clock(awaited))
        return;
    struct clock *clock = clock_of(waiter);
    const struct clock *other = find_clock(awaited);
    for (size_t i = 0; i < history.columns.count; i++)
        if (other->done_before[i] > clock->done_before[i])
            clock->done_before[i] = other->done_before[i];
    if (waiter == TIMELINE_HOST && all_done_before(clock) == UINT32_MAX)
        forget();
}

static void recorded(timeline event, timeline stream)
{
    struct clock *clock = find_clock(event);
    if (clock)
        *clock = (struct clock){.owner = event};
    waited(event, stream);
}

static unsigned column_of(timeline stream)
{
    for (size_t i = 0; i < history.columns.count; i++)
        if (history.columns.items[i].stream == stream)
            return i;
    LIST_ADD(&history.pool, history.columns)->stream = stream;
    return history.columns.count - 1;
}

static void begin(timeline stream, struct task task)
{
    if (history.columns.count == MAX_COLUMNS ||
        history.tasks.count * 16 + history.stints.count > MAX_RECORDS)
        forget();
    struct clock *clock = clock_of(stream);
    task.start = times.task_start = time_tick();
    task.column = column_of(stream);
    struct column *column = &history.columns.items[task.column];
    column->first_start = column->first_start ? column->first_start : task.start;
    column->last_start = task.start;
    history.running = *clock;
    times.settled = all_done_before(clock);
    times.settled = times.settled < task.start ? times.settled : task.start;
    times.block = UINT64_MAX;
    times.block_since = UINT32_MAX;
    clock->done_before[task.column] = task.start + 1;
    *LIST_ADD(&history.pool, history.tasks) = task;
}

static void launch_began(const struct launch *launch)
{
    begin(launch->stream,
          (struct task){.kernel = launch->name, .grid = launch->grid, .block = launch->block});
}

static void launch_ended(const struct launch *launch)
{
    clock_of(launch->stream)->done_before[column_of(launch->stream)] = time_tick();
}

static void copying(const struct copy_event *copy)
{
    begin(copy->stream, (struct task){.copied_at = host_trace_now(),
                                      .what = copy->library_call ? copy->library_call
                                              : copy->from.host  ? "a copy"
                                                                 : "a cudaMemset"});
}

void time_give_to(uint64_t block)
{
    if (times.block == block)
        return;
    times.block = block;
    times.block_since = time_tick();
    *LIST_ADD(&history.pool, history.stints) = (struct stint){times.block_since, block};
}

/* Of items that begin with their start and are sorted by it, the last to start by then. */
static const void *last_started(const void *items, size_t count, size_t item_bytes, uint32_t time)
{
    const char *found = items;
    for (size_t half; (half = count / 2); count -= half)
        found += *(const uint32_t *)(found + half * item_bytes) <= time ? half * item_bytes : 0;
    return found;
}

const struct task *task_at(uint32_t time)
{
    return last_started(history.tasks.items, history.tasks.count, sizeof(struct task), time);
}

uint64_t block_at(uint32_t time)
{
    const struct stint *stint =
        last_started(history.stints.items, history.stints.count, sizeof *stint, time);
    return stint->block;
}

static bool comes_after(const struct clock *clock, uint32_t time)
{
    return time < history.start || time_has_run_out() ||
           (clock && time < clock->done_before[task_at(time)->column]);
}

bool task_comes_after(uint32_t time)
{
    return comes_after(&history.running, time);
}

bool host_comes_after(uint32_t time)
{
    return comes_after(find_clock(TIMELINE_HOST), time);
}

bool host_has_waited_for(timeline event)
{
    const struct clock *clock = find_clock(event);
    for (size_t i = 0; clock && i < history.columns.count; i++)
        if (clock->done_before[i] && !host_comes_after(clock->done_before[i] - 1))
            return false;
    return true;
}

bool host_has_waited_for_all(void)
{
    return !history.tasks.count;
}

const struct listener timelines_listener = {"checks",
                                            .copying = copying,
                                            .waited = waited,
                                            .recorded = recorded,
                                            .launch_began = launch_began,
                                            .launch_ended = launch_ended};
