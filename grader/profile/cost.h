/* From counts to a rough cost on an A100, in clock cycles of one of its 108 multiprocessors.
 *
 * Each count has a price from the card's rates, and the prices are added, although a card overlaps
 * arithmetic with memory. That is good enough to tell a large waste from a small one, and not to
 * predict a time. So a cost is only ever shown as a share of another. */
#ifndef CUGRADE_COST_H
#define CUGRADE_COST_H

#include "profile/counts.h"

enum {
    CARD_MULTIPROCESSORS = 108,
    CARD_WARPS = 64,      /* that one multiprocessor can hold */
    CARD_BUSY_WARPS = 16, /* that it needs to hide its latencies */
};

#define COST_INSTRUCTION 0.25 /* four schedulers */
#define COST_SECTOR 3.0       /* 1,555 GB/s from the card's memory, shared by all */
#define COST_CACHED 1.0       /* a sector from a cache; a turn of the banks or of an atomic */
#define COST_LOCAL_WORD 4.0   /* four sectors from a cache */

/* These keep the whole card waiting. A microsecond is 1,410 cycles. */
#define COST_QUEUED_ATOMIC (1.0 * CARD_MULTIPROCESSORS)
#define COST_MICROSECOND (1410.0 * CARD_MULTIPROCESSORS)
#define COST_LAUNCH (4 * COST_MICROSECOND)
#define COST_COPY (8 * COST_MICROSECOND)
#define COST_COPIED_BYTE (COST_MICROSECOND / 14000) /* 14 GB/s */

enum occupancy_limit { LIMIT_NONE, LIMIT_BLOCK_SIZE, LIMIT_REGISTERS, LIMIT_SHARED };

struct occupancy {
    unsigned warps; /* at once on one multiprocessor; 0 if not even one block fits */
    enum occupancy_limit limit;
};

/* 0 registers stands for an unknown number, which limits nothing. */
struct occupancy cost_occupancy(const struct launch_counts *shape, unsigned registers);

/* How many times longer the kernel takes than if it kept the card busy: 1 or more. With
 * `any_grid`, as if each grid had blocks enough. */
double cost_stretch(const struct kernel_counts *kernel, bool any_grid);

/* What the line's sectors of global memory cost on a busy card. */
double cost_of_sectors(const struct line_counts *line);

/* The whole line, in a kernel of that stretch. */
double cost_of_line(const struct line_counts *line, double stretch);

#endif
