#include "emulator/events.h"

#include "emulator/ops/span.h"

/* Moves the lanes that lie in the same stretch as the first from `left` into the event. */
INLINE void take_stretch(struct access_event *access, const uint64_t *addresses, enum space named,
                         lanes *left)
{
    unsigned first = __builtin_ctz(*left);
    struct stretch stretch = stretch_at(access->warp, access->op, named, addresses[first]);
    uint64_t significant = named == SPACE_SHARED ? UINT32_MAX : UINT64_MAX;
    uint32_t last = stretch.bytes - access->bytes, misalignment = access->bytes - 1;
    lanes inside = 0;
    EACH_LANE(i) {
        uint64_t distance = (addresses[i] - stretch.start) & significant;
        uint32_t offset = access->offsets[i] = distance;
        uint32_t wrong = distance >> 32 | truth(offset > last) | (addresses[i] & misalignment);
        inside |= truth(!wrong) & lane_bit[i];
    }
    access->mask = stretch.bytes >= access->bytes ? inside & *left : 0;
    access->space = stretch.space;
    access->region = stretch.region;
    access->host = stretch.space == SPACE_LOCAL ? NULL : stretch.host;
    *left &= ~(access->mask | lane_bit[first]);
}

VECTORIZED static void announce_stretches(struct access_event *access, const uint64_t *addresses)
{
    enum space named = access->space;
    for (lanes left = access->mask; left;) {
        take_stretch(access, addresses, named, &left);
        if (access->mask)
            ANNOUNCE(accessing, access);
    }
}

void announce_access(struct access_event *access, const uint64_t addresses[WARP_LANES])
{
    announce_stretches(access, addresses);
}

VECTORIZED static void announce_plain_access(struct warp *warp, const struct instruction *op,
                                             char *registers, lanes mask)
{
    _Alignas(64) uint64_t addresses[WARP_LANES];
    const uint64_t *wide = row_of(registers, op->in[0]);
    const uint32_t *narrow = row_of(registers, op->in[0]);
    if (op->in[0] & OPERAND_WIDE) {
        EACH_LANE(i)
            addresses[i] = wide[i] + op->offset;
    } else {
        EACH_LANE(i)
            addresses[i] = narrow[i] + op->offset;
    }
    /* An initializer would clear the offsets too. */
    struct access_event access;
    access.warp = warp;
    access.op = op;
    access.registers = registers;
    access.mask = mask;
    access.effect = op->effect;
    access.space = op->form.space;
    access.bytes = op->bytes;
    announce_stretches(&access, addresses);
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
