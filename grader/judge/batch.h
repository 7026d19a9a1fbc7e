/* The device style's timed calls, in memory that the grader owns on the GPU.
 *
 * Many calls are too short to time singly, so a sample is a batch of them, each with buffers and an
 * input of its own. The buffers lie in one block of device memory, which the runner maps, and at
 * the same offsets in the grader's own memory, where inputs are made and outputs are checked. */
#ifndef CUGRADE_BATCH_H
#define CUGRADE_BATCH_H

#include "gpu/gate.h"
#include "harness/protocol.h"
#include "judge/fixture.h"

enum { BATCH_MOST_CALLS = 32, BATCH_SPOTS = 256, BATCH_SPOT_BYTES = 32 };

/* How many calls of the case make a batch. It is the same for everybody, so times compare. */
int batch_size(const struct plan *plan);

/* Spots of one output, evenly spread over all its copies. */
struct spots {
    size_t first, pitch, count;
};

struct batch {
    const struct fixture *fixture;
    struct gpu_context *context;
    struct gate gate;
    struct shared_batch shared; /* what the runner is told */
    int size, distinct;         /* calls: that it has room for, and that have inputs of their own */

    uint64_t device;
    char *host, *answers;
    size_t given_bytes, bytes; /* up to the outputs that start as poison; of all buffers */

    struct spots spots[PROBLEM_MAX_BUFFERS];
    char *seen; /* what they held when the clock stopped */
    int wrong;  /* the first call with a wrong output, or -1 */
};

#define SCOPED_BATCH SCOPED(batch_close)

/* Needs a turn alone on the GPU. The runner must let go of the memory before it is closed. */
int batch_open(struct batch *batch, const struct fixture *fixture, struct error *err);
void batch_close(struct batch *batch);

/* Hides the inputs from number `first` on behind the gate, for that many calls. With fewer
 * distinct ones, the calls share them. */
int batch_make_inputs(struct batch *batch, uint32_t first, int calls, int distinct,
                      struct error *err);

/* Poisons the outputs and chooses their spots, before a sample. */
int batch_reset(struct batch *batch, struct error *err);

/* Returns once batch->seen holds the spots. */
void batch_look(struct batch *batch);

/* Reads back and judges the outputs of the distinct calls, and sets batch->wrong. `why` and
 * `remark` are as for a fixture. */
int batch_check(struct batch *batch, char *why, char *remark, struct error *err);

#endif
