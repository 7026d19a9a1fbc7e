#include "emulator/events.h"

#include "emulator/ops/span.h"

/* Completes an event whose offsets and mask are known. */
INLINE void announce_stretch(struct access_event *access, struct stretch stretch)
{
    uint32_t lowest = UINT32_MAX, highest = 0;
    EACH_LANE(i) {
        uint32_t on = lane_on(access->mask, i), offset = access->offsets[i];
        lowest = (offset | ~on) < lowest ? offset | ~on : lowest;
        highest = (offset & on) > highest ? offset & on : highest;
    }
    access->first = lowest;
    access->end = highest + access->bytes;
    access->space = stretch.space;
    access->region = stretch.region;
    access->host = stretch.space == SPACE_LOCAL ? NULL : stretch.host;
    ANNOUNCE(accessing, access);
}

void announce_access(struct access_event *access, const uint64_t addresses[WARP_LANES])
{
    enum space named = access->space;
    uint64_t significant = named == SPACE_SHARED ? UINT32_MAX : UINT64_MAX;
    for (lanes left = access->mask; left;) {
        unsigned first = __builtin_ctz(left);
        struct stretch stretch = stretch_at(access->warp, access->op, named, addresses[first]);
        access->mask = 0;
        EACH_OF(lane, stretch.bytes >= access->bytes ? left : 0) {
            uint64_t offset = (addresses[lane] - stretch.start) & significant;
            access->offsets[lane] = offset;
            if (offset <= stretch.bytes - access->bytes && !(addresses[lane] & (access->bytes - 1)))
                access->mask |= lane_bit[lane];
        }
        left &= ~(access->mask | lane_bit[first]);
        if (access->mask)
            announce_stretch(access, stretch);
    }
}

VECTORIZED static void announce_plain_access(struct warp *warp, const struct instruction *op,
                                             char *registers, lanes mask)
{
    /* An initializer would clear the offsets too. */
    struct access_event access;
    access.warp = warp;
    access.op = op;
    access.registers = registers;
    access.mask = mask;
    access.effect = op->effect;
    access.space = op->form.space;
    access.bytes = op->bytes;
    struct stretch stretch = stretch_of(warp, op, registers, mask);
    if (stretch_holds(stretch, op, registers, mask, access.offsets)) {
        announce_stretch(&access, stretch);
        return;
    }
    uint64_t addresses[WARP_LANES];
    EACH_OF(lane, mask)
        addresses[lane] = cell_get(registers, op->in[0], lane) + op->offset;
    announce_access(&access, addresses);
}

void announce_instruction(struct warp *warp, const struct instruction *op, char *registers,
                          lanes mask)
{
    if (warp->is_traced)
        ANNOUNCE(stepping, warp, op, registers, mask);
    if (op->effect == EFFECT_FENCE)
        ANNOUNCE(fencing, warp, op, mask);
    else if (op->effect)
        announce_plain_access(warp, op, registers, mask);
}
