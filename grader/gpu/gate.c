#include "gpu/gate.h"

#include <math.h>

#include "base/clock.h"
#include "base/embed.h"

EMBED(GATE_PTX, "grader/gpu/gate.ptx");

enum { THREADS = 512, BLOCKS_A_MULTIPROCESSOR = 4, COUNTER_BYTES = 16, LONGEST_SHUT_MS = 10000 };

void gate_make(struct gate *gate, struct gpu_context *context, size_t bytes,
               struct gate_signals *signals)
{
    if (!context->gate) {
        void *module = NULL;
        CONTEXT_CALL(context, cuModuleLoadData, &module, GATE_PTX);
        CONTEXT_CALL(context, cuModuleGetFunction, &context->gate, module, "gate");
    }
    const int *facts = context->gpu->facts;
    *gate = (struct gate){context, signals, .bytes = bytes,
                          .sweep_bytes = 2 * (size_t)facts[GPU_CACHE_BYTES],
                          .blocks = BLOCKS_A_MULTIPROCESSOR * facts[GPU_MULTIPROCESSORS]};
    size_t all_bytes = bytes + gate->sweep_bytes + COUNTER_BYTES;
    CONTEXT_CALL(context, cuMemAlloc_v2, &gate->hidden, all_bytes);
    /* What an earlier allocation left there must not be shown. */
    CONTEXT_CALL(context, cuMemsetD8Async, gate->hidden, 0, all_bytes, NULL);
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
}

double gate_open(struct gate *gate)
{
    /* In this order, so that a hiccup of ours cannot shorten a time. */
    gate->opened_ms = clock_ms();
    gate->signals->may_open = true;
    return gate->opened_ms;
}

int gate_lost_ms(struct gate *gate, double *ms, struct error *err)
{
    if (context_check(gate->context, err))
        return -1;
    if (gate->signals->has_expired)
        return error_set(err, "the grader was held up for over a second while it timed a call");
    /* What it lost after it was told to open is on the clock already. */
    double unheld_ms = gate->opened_ms - gate->shut_ms - (double)gate->signals->held_ns / 1e6;
    *ms = fmin(fmax(unheld_ms, 0), (double)gate->signals->lost_ns / 1e6);
    return 0;
}
