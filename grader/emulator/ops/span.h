/* The fast way to memory: one check that all of a warp's lanes are aligned and inside one
 * allocation. Whatever fails it goes through access_locate, a lane at a time. */
#ifndef CUGRADE_EMULATOR_SPAN_H
#define CUGRADE_EMULATOR_SPAN_H

#include "emulator/machine/access.h"
#include "emulator/ops/lanes.h"

struct span {
    _Alignas(64) uint32_t offsets[WARP_LANES]; /* from base; valid for active lanes */
    char *base;
    enum space space;
};

/* How far apart the successive words of one lane's access are. */
INLINE unsigned span_stride(const struct span *span)
{
    return span->space == SPACE_LOCAL ? ROW_BYTES : 4;
}

INLINE const struct region *recent_region(struct worker *worker, const struct instruction *op,
                                          uint64_t address)
{
    const struct region **recent =
        &worker->recent_regions[(uintptr_t)op / sizeof *op % RECENT_REGIONS];
    if (!*recent || address - (*recent)->start >= (*recent)->bytes)
        *recent = region_at(address);
    return *recent;
}

/* An allocation, the block's shared memory or a thread's local memory. */
struct stretch {
    uint64_t start, bytes; /* no bytes if there is none */
    char *host;
    enum space space;
    const struct region *region;
};

INLINE struct stretch stretch_at(struct warp *warp, const struct instruction *op, enum space named,
                                 uint64_t address)
{
    enum space space = named == SPACE_GENERIC ? generic_space(address) : named;
    uint64_t window = named == SPACE_GENERIC ? generic_window(space) : 0;
    if (space == SPACE_SHARED)
        return (struct stretch){window + RESERVED_SHARED_BYTES, warp->worker->launch->shared_bytes,
                                warp->block->shared + RESERVED_SHARED_BYTES, space, NULL};
    if (space == SPACE_LOCAL && warp->local)
        return (struct stretch){window + LOCAL_MARGIN, warp->local_bytes - LOCAL_MARGIN,
                                warp->local + LOCAL_MARGIN * WARP_LANES, space, NULL};
    const struct region *region =
        space < SPACE_SHARED ? recent_region(warp->worker, op, address) : NULL;
    return region ? (struct stretch){region->start, region->bytes, region->host, space, region}
                  : (struct stretch){.space = space};
}

/* That of the instruction's first lane. */
INLINE struct stretch stretch_of(struct warp *warp, const struct instruction *op,
                                 const char *registers, lanes mask)
{
    uint64_t first = cell_get(registers, op->in[0], __builtin_ctz(mask)) + op->offset;
    return stretch_at(warp, op, op->form.space, first);
}

/* Whether all lanes are aligned and inside. If so, it has set their offsets. */
INLINE bool stretch_holds(struct stretch stretch, const struct instruction *op,
                          const char *registers, lanes mask, uint32_t *offsets)
{
    uint32_t bytes = op->bytes, wrong = 0;
    if (stretch.bytes < bytes || stretch.bytes > UINT32_MAX)
        return false;
    uint32_t last = stretch.bytes - bytes, skew = stretch.start;
    uint64_t shift = op->offset - stretch.start;
    if (op->in[0] & OPERAND_WIDE) {
        const uint64_t *addresses = row_of(registers, op->in[0]);
        EACH_LANE(i) {
            uint32_t offset = offsets[i] = addresses[i] + shift;
            uint32_t high = (addresses[i] + shift) >> 32;
            wrong |=
                (high | truth(offset > last) | ((offset + skew) & (bytes - 1))) & lane_on(mask, i);
        }
    } else {
        const uint32_t *addresses = row_of(registers, op->in[0]);
        wrong = stretch.start >> 32;
        EACH_LANE(i) {
            uint32_t offset = offsets[i] = addresses[i] + (uint32_t)shift;
            wrong |= (truth(offset > last) | ((offset + skew) & (bytes - 1))) & lane_on(mask, i);
        }
    }
    return !wrong;
}

INLINE bool span_find(struct warp *warp, const struct instruction *op, const char *registers,
                      lanes mask, struct span *span)
{
    struct stretch stretch = stretch_of(warp, op, registers, mask);
    if (!stretch_holds(stretch, op, registers, mask, span->offsets))
        return false;
    span->space = stretch.space;
    span->base = stretch.host;
    if (span->space == SPACE_LOCAL) {
        EACH_LANE(i)
            span->offsets[i] = local_offset(span->offsets[i], i);
    }
    return true;
}

/* The slow way, which makes a span of one lane. */
static inline void span_of_lane(struct warp *warp, const struct instruction *op,
                                const char *registers, unsigned lane, const char *verb,
                                struct span *span)
{
    struct access access = {op->form.space, cell_get(registers, op->in[0], lane) + op->offset,
                            op->bytes, verb};
    span->base = access_locate(warp, op, lane, &access);
    span->offsets[lane] = 0;
    span->space = access.space;
}

#endif
