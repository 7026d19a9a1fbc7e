/* Instructions that read the machine's own state, or tell it something. */
#include "emulator/machine/machine.h"
#include "emulator/ops/lanes.h"
#include "emulator/ops/ops.h"

#include <stdatomic.h>

enum { X, Y, Z };
enum uniform {
    WARP_ID,
    WARP_SLOTS,
    SM_ID,
    SM_COUNT,
    CLOCK,
    DYNAMIC_SHARED,
    RESERVED_SHARED,
    ENV_1,
    ENV_2
};

INLINE uint32_t axis(struct extent extent, uint64_t which)
{
    return which == X ? extent.x : which == Y ? extent.y : extent.z;
}

VECTORIZED static HANDLER(thread_index)
{
    uint32_t *out = row_of(registers, op->out[0]);
    const uint32_t *indices = warp->thread_index[op->offset];
    EACH_LANE(i)
        BLEND(out, i, mask, indices[i]);
}

/* which is an axis, plus 0 for the block's index, 4 for its size and 8 for the grid's. */
VECTORIZED static HANDLER(dimension)
{
    const struct launch *launch = warp->worker->launch;
    const struct extent *extent = op->offset < 4   ? &warp->block->index
                                  : op->offset < 8 ? &launch->block
                                                   : &launch->grid;
    row_broadcast(registers, op->out[0], mask, axis(*extent, op->offset % 4));
}

static HANDLER(lane_fact)
{
    EACH_OF(lane, mask) {
        lanes own = lane_bit[lane], below = own - 1;
        lanes chosen = (op->offset & LESS ? below : 0) | (op->offset & EQUAL ? own : 0) |
                       (op->offset & GREATER ? ~(below | own) : 0);
        cell_set(registers, op->out[0], lane, op->offset ? chosen : lane);
    }
}

static uint64_t uniform_value(struct warp *warp, enum uniform which)
{
    const struct launch *launch = warp->worker->launch;
    switch (which) {
    case WARP_ID:
        return warp->number;
    case WARP_SLOTS:
        return MULTIPROCESSOR_THREADS / WARP_LANES;
    case SM_ID:
        return warp->block->index.x % DEVICE_MULTIPROCESSORS;
    case SM_COUNT:
        return DEVICE_MULTIPROCESSORS;
    case CLOCK: /* counts instructions, so that a run repeats */
        return ++warp->worker->steps;
    case DYNAMIC_SHARED:
        return launch->dynamic_shared_bytes;
    case RESERVED_SHARED:
        warp->block->uses_reserved_shared = true;
        return 0;
    case ENV_1:
        return launch->grid_workspace >> 32;
    default:
        return launch->grid_workspace;
    }
}

static HANDLER(uniform)
{
    row_broadcast(registers, op->out[0], mask, uniform_value(warp, op->offset));
}

/* clang-format off */
static const struct special specials[] = {
    {"%tid.x", thread_index, U32, X}, {"%ctaid.x", dimension, U32, X},
    {"%tid.y", thread_index, U32, Y}, {"%ctaid.y", dimension, U32, Y},
    {"%tid.z", thread_index, U32, Z}, {"%ctaid.z", dimension, U32, Z},
    {"%ntid.x", dimension, U32, 4 + X}, {"%nctaid.x", dimension, U32, 8 + X},
    {"%ntid.y", dimension, U32, 4 + Y}, {"%nctaid.y", dimension, U32, 8 + Y},
    {"%ntid.z", dimension, U32, 4 + Z}, {"%nctaid.z", dimension, U32, 8 + Z},
    {"%laneid", lane_fact, U32, 0}, {"%lanemask_eq", lane_fact, U32, EQUAL},
    {"%lanemask_lt", lane_fact, U32, LESS}, {"%lanemask_le", lane_fact, U32, LESS | EQUAL},
    {"%lanemask_gt", lane_fact, U32, GREATER}, {"%lanemask_ge", lane_fact, U32, GREATER | EQUAL},
    {"%warpid", uniform, U32, WARP_ID}, {"%nwarpid", uniform, U32, WARP_SLOTS},
    {"%smid", uniform, U32, SM_ID}, {"%nsmid", uniform, U32, SM_COUNT},
    {"%clock", uniform, U32, CLOCK}, {"%clock64", uniform, U64, CLOCK},
    {"%globaltimer", uniform, U64, CLOCK}, {"%dynamic_smem_size", uniform, U32, DYNAMIC_SHARED},
    /* Where cooperative groups keep the barriers of wide tiles, and that of the grid. */
    {"%reserved_smem_offset_1", uniform, U32, RESERVED_SHARED},
    {"%envreg1", uniform, U32, ENV_1}, {"%envreg2", uniform, U32, ENV_2},
};
/* clang-format on */

const struct special *special_find(struct text name)
{
    for (size_t i = 0; i < COUNT_OF(specials); i++)
        if (text_is(name, specials[i].name))
            return &specials[i];
    return NULL;
}

VECTORIZED static HANDLER(frame_address)
{
    const struct frame *frame = warp->running_frame;
    row_broadcast(registers, op->out[0], mask, frame->local_start + op->offset);
}

HANDLER(op_frame_address)
{
    frame_address(warp, op, registers, mask);
}

HANDLER(op_active_mask)
{
    row_broadcast(registers, op->out[0], mask, mask);
}

/* The first and last lane stand for all: a wrong guess only changes who runs next. */
HANDLER(op_poll)
{
    unsigned first = __builtin_ctz(mask), last = 31 - __builtin_clz(mask);
    uint64_t address = cell_get(registers, op->in[0], first),
             digest = warp->polled + mask + address;
    warp->worker->polled_addresses[warp->worker->poll_count++ % RECENT_POLLS] = address;
    digest = digest * UINT64_C(0x9e3779b97f4a7c15) + cell_get(registers, op->in[1], first);
    digest = digest * UINT64_C(0x9e3779b97f4a7c15) + cell_get(registers, op->in[1], last);
    warp->polled = digest | UINT64_C(1) << 63;
}

/* A loop around a fence or a sleep may be a wait that reads with plain loads. */
HANDLER(op_fence)
{
    atomic_thread_fence(memory_order_seq_cst);
    warp->polled |= 1;
}
