/* Counts what one call of the student's function does in kernels, in copies and in host code. */
#include "emulator/events.h"

#include <stdatomic.h>
#include <time.h>

static struct emulator_work work;
static _Atomic uint64_t host_steps;
static uint64_t steps_before_download, host_since_ns;
static bool is_counting;

/* Host code that was compiled with -fsanitize-coverage=trace-pc calls this in each basic block. */
void __sanitizer_cov_trace_pc(void); // NOLINT: the compiler chooses the name
void __sanitizer_cov_trace_pc(void)  // NOLINT
{
    if (is_counting)
        atomic_fetch_add_explicit(&host_steps, 1, memory_order_relaxed);
}

static uint64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
}

static void started(void)
{
    work = (struct emulator_work){0};
    host_steps = 0;
    host_since_ns = now_ns();
    is_counting = true;
}

static void call_began(void)
{
    work.host_ns += host_since_ns ? now_ns() - host_since_ns : 0;
    host_since_ns = 0;
}

static void call_ended(void)
{
    host_since_ns = now_ns();
}

/* Input may reach a kernel in its parameters, whose loads raise no event. */
static void launch_began(const struct launch *launch)
{
    work.launches++;
    work.read_bytes += launch->kernel->parameter_bytes;
}

static void count_download(uint64_t bytes)
{
    steps_before_download = work.down_bytes ? steps_before_download : host_steps;
    work.down_bytes += bytes;
}

/* Through managed and pinned memory, data travels without a copy. */
static void accessing(const struct access_event *access)
{
    uint64_t bytes = (uint64_t)access->bytes * __builtin_popcount(access->mask);
    if (!access->region)
        return;
    if (access->effect != EFFECT_STORE)
        work.read_bytes += bytes;
    if (access->effect == EFFECT_STORE && region_is_hosts(access->region))
        count_download(bytes);
}

static void copying(const struct copy_event *copy)
{
    bool from_host = region_is_hosts(copy->from.region), to_host = region_is_hosts(copy->to.region);
    if (!copy->from.host)
        return;
    if (copy->library_call || (!from_host && !to_host)) {
        work.read_bytes += copy->bytes;
    } else if (from_host && !to_host) {
        work.up_bytes += copy->bytes;
        work.late_up_bytes += work.down_bytes ? copy->bytes : 0;
    } else if (to_host && !from_host) {
        count_download(copy->bytes);
    }
}

struct emulator_work emulator_work_done(void)
{
    work.host_steps = host_steps;
    work.late_host_steps = work.down_bytes ? host_steps - steps_before_download : 0;
    return work;
}

const struct listener work_listener = {
    .name = "work",
    .started = started,
    .call_began = call_began,
    .call_ended = call_ended,
    .launch_began = launch_began,
    .accessing = accessing,
    .copying = copying,
};
