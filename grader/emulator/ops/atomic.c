/* Atomics. Shared memory belongs to one worker, and needs none of the host's. */
#include "emulator/ops/ops.h"
#include "emulator/ops/span.h"

uint64_t atomic_update(const struct form *form, uint64_t old, uint64_t b, uint64_t c)
{
    old = type_extend(form->type, old);
    b = type_extend(form->type, b);
    bool is_less = type_is_signed(form->type) ? (int64_t)old < (int64_t)b : old < b;
    switch (form->mode) {
    case MODE_ADD:
        return type_is_float(form->type) ? real_add(form, (uint64_t[]){old, b, 0}) : old + b;
    case MODE_AND:
        return old & b;
    case MODE_OR:
        return old | b;
    case MODE_XOR:
        return old ^ b;
    case MODE_MIN:
        return is_less ? old : b;
    case MODE_MAX:
        return is_less ? b : old;
    case MODE_INC:
        return is_less ? old + 1 : 0;
    case MODE_DEC:
        return !old || old > b ? b : old - 1;
    case MODE_CAS:
        return old == b ? c : old;
    default:
        return b;
    }
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type */
#define UPDATE(type)                                                                               \
    static uint64_t update_##type(const struct form *form, char *at, bool alone, uint64_t b,       \
                                  uint64_t c)                                                      \
    {                                                                                              \
        type *cell = (type *)at, old = __atomic_load_n(cell, __ATOMIC_SEQ_CST), updated;           \
        do                                                                                         \
            updated = atomic_update(form, old, b, c);                                              \
        while (!alone && updated != old &&                                                         \
               !__atomic_compare_exchange_n(cell, &old, updated, true, __ATOMIC_SEQ_CST,           \
                                            __ATOMIC_SEQ_CST));                                    \
        if (alone)                                                                                 \
            *cell = updated;                                                                       \
        return old;                                                                                \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
UPDATE(uint16_t)
UPDATE(uint32_t)
UPDATE(uint64_t)

/* Counters and histograms. Neighbours that add to one place do it in one step. */
static void add_words(const struct instruction *op, char *registers, lanes mask,
                      const struct span *span)
{
    const uint32_t *amounts = row_of(registers, op->in[1]);
    uint32_t *out = row_of(registers, op->out[0]);
    while (mask) {
        uint32_t offset = span->offsets[__builtin_ctz(mask)], total = 0;
        uint32_t *cell = (uint32_t *)(span->base + offset);
        lanes together = mask;
        for (unsigned lane; mask && span->offsets[lane = __builtin_ctz(mask)] == offset;
             mask &= mask - 1) {
            uint32_t amount = amounts[lane];
            out[lane] = total;
            total += amount;
        }
        uint32_t old = span->space == SPACE_SHARED
                           ? (*cell += total) - total
                           : __atomic_fetch_add(cell, total, __ATOMIC_SEQ_CST);
        EACH_OF(lane, together & ~mask)
            out[lane] += old;
    }
}

static void update_lanes(struct warp *warp, const struct instruction *op, char *registers,
                         lanes mask, const struct span *span)
{
    struct form form = op->form;
    bool alone = span->space == SPACE_SHARED;
    unsigned bits = type_bits(form.type);
    if (span->space > SPACE_SHARED)
        thread_fault(warp, op, __builtin_ctz(mask), STATUS_INVALID_ADDRESS_SPACE,
                     "uses an atomic on a local variable");
    if (form.mode == MODE_ADD && TYPE_SET(form.type) & WORD_TYPES) {
        add_words(op, registers, mask, span);
        return;
    }
    /* The adder in the memory system flushes subnormal floats. */
    form.flags = form.type == F32 && !alone ? FLAG_FTZ : 0;
    EACH_OF(lane, mask) {
        char *at = span->base + span->offsets[lane];
        uint64_t b = cell_get(registers, op->in[1], lane), c = cell_get(registers, op->in[2], lane);
        cell_set(registers, op->out[0], lane,
                 bits == 16   ? update_uint16_t(&form, at, alone, b, c)
                 : bits == 32 ? update_uint32_t(&form, at, alone, b, c)
                              : update_uint64_t(&form, at, alone, b, c));
    }
}

VECTORIZED HANDLER(op_atomic)
{
    struct span span;
    if (span_find(warp, op, registers, mask, &span)) {
        update_lanes(warp, op, registers, mask, &span);
        return;
    }
    EACH_OF(lane, mask) {
        span_of_lane(warp, op, registers, lane, "updates", &span);
        update_lanes(warp, op, registers, lane_bit[lane], &span);
    }
}
