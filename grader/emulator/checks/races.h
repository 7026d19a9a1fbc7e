/* Two accesses race if they touch the same bytes, one of them writes, and nothing orders them. */
#ifndef CUGRADE_EMULATOR_RACES_H
#define CUGRADE_EMULATOR_RACES_H

#include "emulator/checks/allocations.h"
#include "emulator/checks/order.h"
#include "emulator/checks/sites.h"

/* An access of a warp's, or a copy. */
struct visit {
    const struct access_event *access; /* NULL for a copy */
    const struct copy_event *copy;
    const struct allocation *allocation;
    const char *host; /* the bytes of the allocation, or of shared memory */
    struct horizon horizon;
    bool is_strong;
};

/* One lane's part of it, in one cell. */
struct touch {
    struct stamp stamp;
    uint64_t offset;
    unsigned bytes;
};

/* How far apart two accesses are, which decides what could order them. */
enum distance { SAME_WARP, SAME_BLOCK, SAME_LAUNCH, OTHER_STREAM };

struct racer {
    struct stamp stamp;
    uint64_t block;
    bool writes;
};

struct race {
    struct racer later, earlier;
    const struct allocation *allocation; /* NULL in shared memory */
    uint64_t offset;
    enum distance distance;
    bool is_idempotent;
};

/* harmless.c: what looks like a race, and is commonly meant. */

/* Whether a store leaves what the last one left. */
bool stores_same_value(const struct visit *visit, struct touch touch, struct stamp last);
/* A plain look at a value before an atomic decides, as in the usual loop around atomicCAS, or in
 * `if (x > *max) atomicMax(max, x)`. A stale value does no harm there. */
bool is_peek(const struct site *read, const struct site *write);
/* As in `if (level[v] < 0) level[v] = current`. Whether two may pass the test, only the author
 * knows. */
bool is_test_and_set(const struct site *read, const struct site *write);

/* race_report.c. A missing __syncthreads shows first among the lanes of one warp, where another
 * cure would do. So races are collected until their task ends, and the widest are reported. */
void race_note(const struct race *race);
void races_report(void);

/* "thread 3 of block 0 of kernel sum writes at sum.cu:12", or the like for a copy. */
struct phrase racer_phrase(struct racer racer, enum distance distance);
struct place racer_place(struct racer racer);

#endif
