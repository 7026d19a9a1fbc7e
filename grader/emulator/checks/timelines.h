/* The order of tasks, which are launches and copies.
 *
 * The emulator does one thing at a time, so one clock can stamp every access. A task has a stretch
 * of that time to itself. The host, each stream and each event have a vector clock: for every
 * stream, the time before which its tasks are sure to be done. */
#ifndef CUGRADE_EMULATOR_TIMELINES_H
#define CUGRADE_EMULATOR_TIMELINES_H

#include "emulator/checks/checks.h"

struct task {
    uint32_t start;
    unsigned column;
    const char *kernel; /* NULL for a copy */
    struct extent grid, block;
    struct host_trace copied_at;
    const char *what; /* if it is no kernel, such as "a copy" */
};

extern struct times {
    uint32_t now;
    uint32_t settled;     /* all before it is ordered before the running task */
    uint32_t task_start;  /* of the running task */
    uint32_t block_since; /* all from then on was done by one block, which is: */
    uint64_t block;
} times;

/* Returns a time after that of every access so far. At the clock's end, time_has_run_out. */
static inline uint32_t time_tick(void)
{
    return times.now += times.now < UINT32_MAX;
}

static inline bool time_has_run_out(void)
{
    return times.now == UINT32_MAX;
}

/* To be called before a block's accesses to global memory are stamped. */
void time_give_to(uint64_t block);

/* These two are for times that the host has not waited for. */
const struct task *task_at(uint32_t time);
uint64_t block_at(uint32_t time);

/* Whether the earlier task that had this time is sure to be done before the running one starts. */
bool task_comes_after(uint32_t time);
bool host_comes_after(uint32_t time);
bool host_has_waited_for(timeline event);
bool host_has_waited_for_all(void);

#endif
