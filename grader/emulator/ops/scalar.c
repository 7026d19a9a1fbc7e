/* The handlers that work one lane at a time, for whatever has no vector handler. */
#include "emulator/ops/lanes.h"
#include "emulator/ops/ops.h"

#include <fenv.h>

HANDLER(op_scalar)
{
    uint64_t x[MAX_INPUTS] = {0};
    EACH_OF(lane, mask) {
        for (unsigned i = 0; i < MAX_INPUTS && op->in[i]; i++)
            x[i] = type_extend(op->in_type[i], cell_get(registers, op->in[i], lane));
        cell_set(registers, op->out[0], lane, op->compute(&op->form, x));
    }
}

/* The compiler cannot move arithmetic across a call through a pointer. */
HANDLER(op_rounded)
{
    uint32_t flags = op->form.flags;
    fesetround(flags & FLAG_RZ ? FE_TOWARDZERO : flags & FLAG_RM ? FE_DOWNWARD : FE_UPWARD);
    op->rounded(warp, op, registers, mask);
    fesetround(FE_TONEAREST);
}

HANDLER(op_pack)
{
    enum type part = op->form.type;
    EACH_OF(lane, mask) {
        uint64_t whole = 0;
        for (unsigned i = 0; i < op->form.elements; i++)
            whole |= type_extend(part, cell_get(registers, op->in[i], lane)) << i * type_bits(part);
        cell_set(registers, op->out[0], lane, whole);
    }
}

HANDLER(op_unpack)
{
    EACH_OF(lane, mask) {
        uint64_t whole = cell_get(registers, op->in[0], lane);
        for (unsigned i = 0; i < op->form.elements; i++)
            cell_set(registers, op->out[i], lane, whole >> i * type_bits(op->form.type));
    }
}

HANDLER(op_nothing) {}
