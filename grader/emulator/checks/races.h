/* Two accesses race if they touch the same bytes, one of them writes, and nothing orders them. */
#ifndef CUGRADE_EMULATOR_RACES_H
#define CUGRADE_EMULATOR_RACES_H

#include "emulator/checks/allocations.h"
#include "emulator/checks/order.h"
#include "emulator/checks/sites.h"

/* How far apart two accesses are, which decides what could order them. */
enum distance { SAME_WARP, SAME_BLOCK, SAME_LAUNCH, OTHER_STREAM };

struct racer {
    struct stamp stamp;
    uint64_t block;
    bool writes;
};

struct race {
    struct racer later, earlier;
    enum distance distance;
    const struct allocation *allocation; /* NULL in shared memory */
    uint64_t offset;
};

/* race_report.c. A missing __syncthreads shows first among the lanes of one warp, where another
 * cure would do. So races are collected until their task ends, and the widest are reported. */
void race_note(const struct race *race);
void races_report(void);

/* "thread 3 of block 0 of kernel sum writes at sum.cu:12", or the like for a copy. */
struct phrase racer_phrase(struct racer racer, enum distance distance);
struct place racer_place(struct racer racer);

#endif
