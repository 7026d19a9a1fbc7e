#include "profile/cost.h"

#include <math.h>

/* Of one multiprocessor. Each of its four schedulers has a quarter of the registers. */
enum {
    MOST_BLOCKS = 32,
    SCHEDULERS = 4,
    REGISTERS = 65536,
    REGISTER_STEP = 8,
    SHARED_BYTES = 164 << 10,
    SHARED_STEP = 128,
    SHARED_RESERVE = 1 << 10,
};

static uint64_t steps(uint64_t amount, uint64_t step)
{
    return (amount + step - 1) / step;
}

struct occupancy cost_occupancy(const struct launch_counts *shape, unsigned registers)
{
    uint64_t warps = steps(shape->threads, WARP_THREADS);
    uint64_t warp_registers = steps(registers, REGISTER_STEP) * REGISTER_STEP * WARP_THREADS;
    uint64_t shared = steps(shape->shared_bytes + SHARED_RESERVE, SHARED_STEP) * SHARED_STEP;
    const uint64_t blocks[] = {
        [LIMIT_NONE] = CARD_WARPS / warps,
        [LIMIT_BLOCK_SIZE] = MOST_BLOCKS,
        [LIMIT_REGISTERS] =
            registers ? REGISTERS / SCHEDULERS / warp_registers * SCHEDULERS / warps : MOST_BLOCKS,
        [LIMIT_SHARED] = SHARED_BYTES / shared,
    };
    enum occupancy_limit limit = LIMIT_NONE;
    for (size_t i = 1; i < COUNT(blocks); i++)
        limit = blocks[i] < blocks[limit] ? i : limit;
    unsigned held = blocks[limit] * warps;
    return (struct occupancy){held, limit || held == CARD_WARPS ? limit : LIMIT_BLOCK_SIZE};
}

static double busy_share(const struct launch_counts *shape, unsigned registers, bool any_grid)
{
    double warps = (double)steps(shape->threads, WARP_THREADS);
    double each = fmin(fmax(cost_occupancy(shape, registers).warps, warps), CARD_BUSY_WARPS);
    double given = any_grid ? INFINITY : (double)shape->blocks * fmin(warps, CARD_BUSY_WARPS);
    return fmin(given / CARD_MULTIPROCESSORS, each) / CARD_BUSY_WARPS;
}

double cost_stretch(const struct kernel_counts *kernel, bool any_grid)
{
    double work = 0, stretched = 0;
    for (size_t i = 0; i < kernel->shape_count; i++) {
        const struct launch_counts *shape = &kernel->shapes[i];
        work += (double)shape->instructions;
        stretched += (double)shape->instructions / busy_share(shape, kernel->registers, any_grid);
    }
    return work ? stretched / work : 1;
}

double cost_of_sectors(const struct line_counts *line)
{
    double cached = (double)(line->of[COUNT_SECTORS_REREAD] + line->of[COUNT_SECTORS_REWRITTEN]);
    return cached * COST_CACHED + ((double)line->of[COUNT_SECTORS_FETCHED] - cached) * COST_SECTOR;
}

double cost_of_line(const struct line_counts *line, double stretch)
{
    const uint64_t *of = line->of;
    double spread = (double)of[COUNT_INSTRUCTIONS] * COST_INSTRUCTION + cost_of_sectors(line) +
                    (double)(of[COUNT_BANK_TURNS] + of[COUNT_ATOMIC_TURNS]) * COST_CACHED +
                    (double)of[COUNT_LOCAL_WORDS] * COST_LOCAL_WORD;
    return spread * stretch + (double)of[COUNT_ATOMIC_QUEUE] * COST_QUEUED_ATOMIC;
}
