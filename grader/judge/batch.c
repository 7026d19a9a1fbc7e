#include "judge/batch.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "base/clock.h"
#include "judge/verdict.h"
#include "kit/parallel.h"

/* Making and checking a call takes a thousand times as long as the call, so a batch is no longer
 * than the clock needs. Each of these keeps a current GPU busy for about a third of a millisecond.
 */
static const double BATCH_BYTES = 1.1e9, BATCH_FLOPS = 2e10;
static const double MOST_ANSWER_BYTES = 2.2e9;

/* Smaller allocations share a block of this size, and a runner would get to see all of it. */
enum { DEVICE_BLOCK_BYTES = 2 << 20 };

enum { POISON = 0xFF, SEEN_BYTES = BATCH_SPOTS * BATCH_SPOT_BYTES };

int batch_size(const struct plan *plan)
{
    double bytes = 0;
    for (int i = 0; i < PROBLEM_MAX_BUFFERS; i++)
        bytes += (double)plan->input_bytes[i] + (double)plan->output_bytes[i];
    double calls = fmin(BATCH_BYTES / (bytes + 1), ceil(BATCH_FLOPS / (plan->flops + 1)));
    calls = fmin(calls, MOST_ANSWER_BYTES / ((double)plan->answer_bytes + 1));
    return (int)fmax(1, fmin(calls, BATCH_MOST_CALLS));
}

static const struct plan *plan_of(const struct batch *batch)
{
    return &batch->fixture->test->plan;
}

static size_t answers_bytes(const struct batch *batch)
{
    return batch->size * protocol_stride(plan_of(batch)->answer_bytes) + 1;
}

static void claim(struct batch *batch, struct span *span, size_t bytes)
{
    *span = (struct span){batch->bytes, bytes};
    batch->bytes += batch->size * protocol_stride(bytes);
}

static void lay_out(struct batch *batch)
{
    const struct plan *plan = plan_of(batch);
    for (int i = 0; i < PROBLEM_MAX_BUFFERS; i++) {
        claim(batch, &batch->shared.inputs[i], plan->input_bytes[i]);
        if (plan->starts_as[i])
            claim(batch, &batch->shared.outputs[i], plan->output_bytes[i]);
    }
    batch->given_bytes = batch->bytes;
    for (int i = 0; i < PROBLEM_MAX_BUFFERS; i++)
        if (!plan->starts_as[i])
            claim(batch, &batch->shared.outputs[i], plan->output_bytes[i]);
}

int batch_open(struct batch *batch, const struct fixture *fixture, struct error *err)
{
    const struct gpu_slot *slot = fixture->judging->slot;
    struct gpu_context *context = slot->context;
    *batch = (struct batch){fixture, context, .size = batch_size(&fixture->test->plan)};
    lay_out(batch);
    size_t seen_bytes = (size_t)PROBLEM_MAX_BUFFERS * SEEN_BYTES;
    if (context_open(context, slot->gpu, err) ||
        !(batch->answers = memory_map(answers_bytes(batch), err)) ||
        !(batch->host = context_host_memory(
              context, batch->bytes + seen_bytes + sizeof(struct gate_signals), err)))
        return -1;
    batch->seen = batch->host + batch->bytes;
    gate_make(&batch->gate, context, batch->given_bytes, (void *)(batch->seen + seen_bytes));

    size_t bytes = (batch->bytes / DEVICE_BLOCK_BYTES + 1) * DEVICE_BLOCK_BYTES;
    CONTEXT_CALL(context, cuMemAlloc_v2, &batch->device, bytes);
    CONTEXT_CALL(context, cuMemsetD8Async, batch->device, POISON, bytes, NULL);
    CONTEXT_CALL(context, cuIpcGetMemHandle, (void *)batch->shared.handle, batch->device);
    return context_check(context, err);
}

void batch_close(struct batch *batch)
{
    if (!batch->fixture)
        return;
    if (batch->answers)
        munmap(batch->answers, answers_bytes(batch));
    gate_free(&batch->gate);
    if (batch->device)
        batch->context->cuMemFree_v2(batch->device);
    if (batch->context->status)
        context_close(batch->context);
    *batch = (struct batch){0};
}

/* The case's fixture, with the truth about one call. It owns nothing. */
static struct fixture fixture_of_call(const struct batch *batch, size_t call)
{
    struct fixture fixture = *batch->fixture;
    for (int i = 0; i < PROBLEM_MAX_BUFFERS; i++)
        fixture.current.inputs[i] = batch->host + protocol_offset(&batch->shared.inputs[i], call);
    fixture.current.answer = batch->answers + call * protocol_stride(plan_of(batch)->answer_bytes);
    return fixture;
}

struct making {
    const struct batch *batch;
    uint32_t first;
};

static void make_call(void *context, size_t call, size_t end)
{
    (void)end;
    const struct making *making = context;
    struct fixture fixture = fixture_of_call(making->batch, call);
    fixture_derive(&fixture, making->first + call, fixture.current.inputs);
}

static void hide(const struct batch *batch, const struct span *to, const struct span *from)
{
    for (uint32_t call = 0; to->bytes && call < batch->shared.calls; call++)
        CONTEXT_CALL(batch->context, cuMemcpyHtoDAsync_v2,
                     batch->gate.hidden + protocol_offset(to, call),
                     batch->host + protocol_offset(from, call % batch->distinct), to->bytes, NULL);
}

int batch_make_inputs(struct batch *batch, uint32_t first, int calls, int distinct,
                      struct error *err)
{
    struct shared_batch *shared = &batch->shared;
    shared->calls = calls;
    batch->distinct = distinct;
    parallel_for(distinct, 1, make_call, &(struct making){batch, first});
    for (int i = 0; i < PROBLEM_MAX_BUFFERS; i++) {
        hide(batch, &shared->inputs[i], &shared->inputs[i]);
        if (plan_of(batch)->starts_as[i])
            hide(batch, &shared->outputs[i], &shared->inputs[plan_of(batch)->starts_as[i] - 1]);
    }
    return context_check(batch->context, err);
}

/* Each call's copy gets as many spots as the others, and the first of them lies within it. */
static struct spots choose_spots(const struct span *output, size_t calls, uint64_t random)
{
    size_t stride = protocol_stride(output->bytes), each = PROTOCOL_ALIGNMENT / BATCH_SPOT_BYTES;
    while (each * calls > BATCH_SPOTS)
        each /= 2;
    size_t pitch = stride / each, first = random % (pitch < output->bytes ? pitch : output->bytes);
    return (struct spots){output->offset + first - first % BATCH_SPOT_BYTES, pitch, each * calls};
}

int batch_reset(struct batch *batch, struct error *err)
{
    uint64_t state = (uint64_t)(clock_ms() * 1e6);
    for (int i = 0; i < PROBLEM_MAX_BUFFERS; i++) {
        const struct span *output = &batch->shared.outputs[i];
        state = state * UINT64_C(6364136223846793005) + 1;
        if (output->bytes)
            batch->spots[i] = choose_spots(output, batch->shared.calls, state >> 24);
    }
    CONTEXT_CALL(batch->context, cuMemsetD8Async, batch->device, POISON, batch->bytes, NULL);
    return context_check(batch->context, err);
}

void batch_look(struct batch *batch)
{
    for (size_t i = 0; i < PROBLEM_MAX_BUFFERS; i++) {
        const struct spots *spots = &batch->spots[i];
        if (!spots->count)
            continue;
        struct rows_copy copy = {
            .from = {.kind = ROWS_ON_DEVICE,
                     .device = batch->device + spots->first,
                     .pitch = spots->pitch},
            .to = {.kind = ROWS_ON_HOST,
                   .host = batch->seen + i * SEEN_BYTES,
                   .pitch = BATCH_SPOT_BYTES},
            .width = BATCH_SPOT_BYTES,
            .height = spots->count,
        };
        CONTEXT_CALL(batch->context, cuMemcpy2DAsync_v2, &copy, NULL);
    }
    CONTEXT_CALL(batch->context, cuStreamSynchronize, NULL);
}

static bool spots_still_hold(const struct batch *batch, size_t call)
{
    for (size_t i = 0; i < PROBLEM_MAX_BUFFERS; i++) {
        const struct spots *spots = &batch->spots[i];
        size_t each = spots->count / batch->shared.calls;
        for (size_t j = call * each; j < (call + 1) * each; j++)
            if (memcmp(batch->seen + i * SEEN_BYTES + j * BATCH_SPOT_BYTES,
                       batch->host + spots->first + j * spots->pitch, BATCH_SPOT_BYTES) != 0)
                return false;
    }
    return true;
}

struct checking {
    const struct batch *batch;
    char *remark;
    bool is_right[BATCH_MOST_CALLS];
    char why[BATCH_MOST_CALLS][PROBLEM_WHY_BYTES];
};

static void check_call(void *context, size_t call, size_t end)
{
    (void)end;
    struct checking *checking = context;
    const struct batch *batch = checking->batch;
    struct fixture fixture = fixture_of_call(batch, call);
    const void *outputs[PROBLEM_MAX_BUFFERS];
    for (int i = 0; i < PROBLEM_MAX_BUFFERS; i++)
        outputs[i] = batch->host + protocol_offset(&batch->shared.outputs[i], call);
    if (call == 0)
        fixture_remark(&fixture, outputs, checking->remark);
    if (!fixture_check(&fixture, outputs, checking->why[call]))
        return;
    snprintf(checking->why[call], PROBLEM_WHY_BYTES, "%s", VERDICT_LATE_OUTPUT);
    checking->is_right[call] = spots_still_hold(batch, call);
}

int batch_check(struct batch *batch, char *why, char *remark, struct error *err)
{
    for (int i = 0; i < PROBLEM_MAX_BUFFERS; i++) {
        const struct span *output = &batch->shared.outputs[i];
        if (output->bytes && batch->distinct)
            CONTEXT_CALL(batch->context, cuMemcpyDtoHAsync_v2, batch->host + output->offset,
                         batch->device + output->offset,
                         batch->distinct * protocol_stride(output->bytes), NULL);
    }
    if (context_check(batch->context, err))
        return -1;
    struct checking checking = {.batch = batch, .remark = remark};
    parallel_for(batch->distinct, 1, check_call, &checking);
    batch->wrong = -1;
    for (int call = batch->distinct - 1; call >= 0; call--)
        if (!checking.is_right[call])
            batch->wrong = call;
    if (batch->wrong >= 0)
        memcpy(why, checking.why[batch->wrong], PROBLEM_WHY_BYTES);
    return 0;
}
