/* The gate: a kernel of the grader's that shows a runner its inputs, and then keeps the GPU until
 * the clock starts.
 *
 * A GPU runs the kernels of one process at a time. So while the gate is shut, a runner can be
 * woken and can queue its launches, which takes the host a long and unsteady time, and yet none of
 * its kernels can start. The same goes for a kernel that it queued or left running earlier. Should
 * the driver give it a time slice all the same, the gate notices, and that time is charged.
 *
 * Handing the GPU over takes long too, but always as long. So the grader measures that against a
 * second context of its own, before any student's code runs, and takes it off every time. */
#ifndef CUGRADE_GATE_H
#define CUGRADE_GATE_H

#include "gpu/context.h"

/* In pinned memory. gate.ptx knows the offsets. */
struct gate_signals {
    uint32_t is_ready, may_open;
    uint64_t held_ns, lost_ns; /* for how long the kernel had the GPU, and was kept off it */
    uint32_t has_expired;
};

struct gate {
    struct gpu_context *context;
    volatile struct gate_signals *signals;
    uint64_t hidden; /* device memory for the inputs, which no runner can reach */
    size_t bytes, sweep_bytes;
    int blocks;
    double shut_ms, ready_ms, opened_ms;
};

/* Makes gate->hidden, of `bytes`, a multiple of 16. Errors are left to context_check. The first
 * gate of a context must be made with no runner alive. */
void gate_make(struct gate *gate, struct gpu_context *context, size_t bytes,
               struct gate_signals *signals);
void gate_free(struct gate *gate);

/* Returns once `shown` is a copy of the hidden memory, of which the cache holds nothing. */
void gate_shut(struct gate *gate, uint64_t shown);

/* Leaves a runner that was just resumed time to wake, and then opens the gate. Returns that moment,
 * by clock_ms. */
double gate_open(struct gate *gate);

/* Gives the runner's time, from the moment at which its work was done. */
int gate_time_ms(struct gate *gate, double end_ms, double *ms, struct error *err);

#endif
