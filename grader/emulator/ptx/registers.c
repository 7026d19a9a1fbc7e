/* Gives each register its row in a frame.
 *
 * PTX uses a fresh register for nearly every result, and a thousand rows for each of 32 warps fit
 * no cache. Most live only within one basic block, and those share a few rows. */
#include "emulator/ptx/decoder.h"

struct lifetime {
    const struct basic_block *block; /* of the first mention */
    const struct instruction *last_mention;
    bool outlives_block, has_row;
    uint32_t offset;
};

struct allocator {
    struct function *function;
    struct pool *scratch;
    struct lifetime *lifetimes;
    LIST(uint32_t) spare[2]; /* narrow and wide rows */
};

static struct lifetime *lifetime_of(const struct allocator *allocator, operand row)
{
    return row & OPERAND_REGISTER ? &allocator->lifetimes[row >> OPERAND_TAG_BITS] : NULL;
}

static void mention(struct lifetime *life, const struct basic_block *block,
                    const struct instruction *op, bool is_read)
{
    if (!life)
        return;
    life->outlives_block |= life->block ? life->block != block : is_read;
    life->block = life->block ? life->block : block;
    life->last_mention = op;
}

static void measure(struct allocator *allocator, const struct basic_block *block)
{
    for (const struct instruction *op = block->first; op <= block->last; op++) {
        for (int i = 0; i < MAX_INPUTS; i++)
            mention(lifetime_of(allocator, op->in[i]), block, op, true);
        for (int i = 0; i < MAX_OUTPUTS; i++)
            mention(lifetime_of(allocator, op->out[i]), block, op, false);
    }
}

static void assign(struct allocator *allocator, operand *row)
{
    struct lifetime *life = lifetime_of(allocator, *row);
    if (!life)
        return;
    bool wide = *row & OPERAND_WIDE;
    if (!life->has_row && !life->outlives_block && allocator->spare[wide].count) {
        life->offset = allocator->spare[wide].items[--allocator->spare[wide].count];
    } else if (!life->has_row) {
        life->offset = allocator->function->register_bytes;
        allocator->function->register_bytes += ROW_BYTES << wide;
    }
    life->has_row = true;
    *row = life->offset | (*row & OPERAND_TAGS);
}

static void release(struct allocator *allocator, operand row, const struct instruction *op)
{
    struct lifetime *life = lifetime_of(allocator, row);
    if (!life || life->outlives_block || life->last_mention != op)
        return;
    life->last_mention = NULL;
    *LIST_ADD(allocator->scratch, allocator->spare[!!(row & OPERAND_WIDE)]) = life->offset;
}

/* Rows are released last, so that a result never lands on another register's input. */
static void rewrite(struct allocator *allocator, struct instruction *op)
{
    struct instruction numbered = *op;
    for (int i = 0; i < MAX_INPUTS; i++)
        assign(allocator, &op->in[i]);
    for (int i = 0; i < MAX_OUTPUTS; i++)
        assign(allocator, &op->out[i]);
    for (int i = 0; i < MAX_INPUTS; i++)
        release(allocator, numbered.in[i], op);
    for (int i = 0; i < MAX_OUTPUTS; i++)
        release(allocator, numbered.out[i], op);
}

void allocate_registers(struct function *function, uint32_t register_count, struct pool *scratch)
{
    struct allocator allocator = {.function = function,
                                  .scratch = scratch,
                                  .lifetimes =
                                      pool_take(scratch, register_count * sizeof(struct lifetime))};
    struct basic_block *blocks = function->blocks.items;
    for (size_t i = 0; i < function->blocks.count; i++)
        measure(&allocator, &blocks[i]);
    for (size_t i = 0; i < function->blocks.count; i++)
        for (struct instruction *op = blocks[i].first; op <= blocks[i].last; op++)
            rewrite(&allocator, op);
}
