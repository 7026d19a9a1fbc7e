#include "gpu/gate.h"

#include <math.h>

#include "base/clock.h"
#include "base/embed.h"

EMBED(GATE_PTX, "grader/gpu/gate.ptx");

enum { THREADS = 512, BLOCKS_A_MULTIPROCESSOR = 4, COUNTER_BYTES = 16, LONGEST_SHUT_MS = 10000 };

enum { COST_SAMPLES = 24 };

static const double HEAD_START_MS = 0.2;

/* The gate's cost is not known more closely than this, and a time must stay above 0. */
static const double SHORTEST_MS = 0.005;

static void *load_kernel(struct gpu_context *context, const char *name)
{
    void *module = NULL, *kernel = NULL;
    CONTEXT_CALL(context, cuModuleLoadData, &module, GATE_PTX);
    CONTEXT_CALL(context, cuModuleGetFunction, &kernel, module, name);
    return kernel;
}

/* The time that a runner in the other context would get for a kernel that does nothing. */
static double time_nothing(struct gate *gate, void *other, void *nothing)
{
    struct gpu_context *context = gate->context;
    gate_shut(gate, gate->hidden);
    CONTEXT_CALL(context, cuCtxSetCurrent, other);
    CONTEXT_CALL(context, cuLaunchKernel, nothing, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL);
    gate_open(gate);
    CONTEXT_CALL(context, cuStreamSynchronize, NULL);
    double ms = clock_ms() - gate->opened_ms;
    CONTEXT_CALL(context, cuCtxSetCurrent, context->handle);
    CONTEXT_CALL(context, cuStreamSynchronize, NULL);
    return gate->signals->lost_ns ? INFINITY : ms;
}

/* The least of many, since a disturbance must not become a gift. */
static double measure_cost(struct gate empty)
{
    struct gpu_context *context = empty.context;
    void *other = NULL;
    empty.bytes = 0;
    CONTEXT_CALL(context, cuStreamSynchronize, NULL);
    CONTEXT_CALL(context, cuCtxCreate_v2, &other, 0, context->card);
    void *nothing = load_kernel(context, "nothing");
    CONTEXT_CALL(context, cuCtxSetCurrent, context->handle);
    double least_ms = INFINITY;
    for (int i = 0; i < COST_SAMPLES && !context->status; i++)
        least_ms = fmin(least_ms, time_nothing(&empty, other, nothing));
    if (other)
        context->cuCtxDestroy_v2(other);
    return isfinite(least_ms) ? least_ms : 0;
}

void gate_make(struct gate *gate, struct gpu_context *context, size_t bytes,
               struct gate_signals *signals)
{
    const int *facts = context->gpu->facts;
    *gate = (struct gate){context, signals, .bytes = bytes,
                          .sweep_bytes = 2 * (size_t)facts[GPU_CACHE_BYTES],
                          .blocks = BLOCKS_A_MULTIPROCESSOR * facts[GPU_MULTIPROCESSORS]};
    size_t all_bytes = bytes + gate->sweep_bytes + COUNTER_BYTES;
    CONTEXT_CALL(context, cuMemAlloc_v2, &gate->hidden, all_bytes);
    /* What an earlier allocation left there must not be shown. */
    CONTEXT_CALL(context, cuMemsetD8Async, gate->hidden, 0, all_bytes, NULL);
    if (context->gate)
        return;
    context->gate = load_kernel(context, "gate");
    context->gate_cost_ms = measure_cost(*gate);
}

void gate_free(struct gate *gate)
{
    if (gate->hidden)
        gate->context->cuMemFree_v2(gate->hidden);
    gate->hidden = 0;
}

void gate_shut(struct gate *gate, uint64_t shown)
{
    struct gpu_context *context = gate->context;
    uint64_t signals = 0;
    *gate->signals = (struct gate_signals){0};
    CONTEXT_CALL(context, cuMemHostGetDevicePointer_v2, &signals, (void *)gate->signals, 0);
    void *arguments[] = {&gate->hidden, &shown, &gate->bytes, &gate->sweep_bytes, &signals};
    gate->shut_ms = clock_ms();
    CONTEXT_CALL(context, cuLaunchKernel, context->gate, gate->blocks, 1, 1, THREADS, 1, 1, 0, NULL,
                 arguments, NULL);
    while (!context->status && !gate->signals->is_ready &&
           clock_ms() - gate->shut_ms < LONGEST_SHUT_MS)
        continue;
    gate->ready_ms = clock_ms();
}

double gate_open(struct gate *gate)
{
    while (clock_ms() - gate->ready_ms < HEAD_START_MS)
        continue;
    /* In this order, so that a hiccup of ours cannot shorten a time. */
    gate->opened_ms = clock_ms();
    gate->signals->may_open = true;
    return gate->opened_ms;
}

int gate_time_ms(struct gate *gate, double end_ms, double *ms, struct error *err)
{
    if (context_check(gate->context, err))
        return -1;
    if (gate->signals->has_expired)
        return error_set(err, "the grader was held up for over a second while it timed a call");
    /* What it lost after it was told to open is on the clock already. */
    double unheld_ms = gate->opened_ms - gate->shut_ms - (double)gate->signals->held_ns / 1e6;
    double lost_ms = fmin(fmax(unheld_ms, 0), (double)gate->signals->lost_ns / 1e6);
    *ms = fmax(end_ms - gate->opened_ms + lost_ms - gate->context->gate_cost_ms, SHORTEST_MS);
    return 0;
}
