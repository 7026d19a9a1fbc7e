/* What the lanes of a warp compute together, once all that are named have come. */
#include "emulator/machine/machine.h"
#include "emulator/ops/lanes.h"
#include "emulator/ops/ops.h"

INLINE void commit(char *registers, operand row, lanes mask, const uint32_t *values)
{
    uint32_t *out = row_of(registers, row);
    EACH_LANE(i)
        BLEND(out, i, mask, values[i]);
}

/* For each lane, the lane that it reads: itself where the wanted one is out of range. */
INLINE void find_sources(const struct instruction *op, char *registers, uint32_t *sources,
                         uint32_t *in_range)
{
    const uint32_t *steps = row_of(registers, op->in[1]), *controls = row_of(registers, op->in[2]);
    enum mode mode = op->form.mode;
    int32_t up = truth(mode == MODE_UP), down = truth(mode == MODE_DOWN);
    int32_t across = truth(mode == MODE_BFLY), indexed = truth(mode == MODE_IDX);
    EACH_LANE(i) {
        int32_t lane = i, step = steps[i] & 31, segment = controls[i] >> 8 & 31;
        int32_t first = lane & segment, limit = first | (controls[i] & 31 & ~segment);
        int32_t wanted = (up & (lane - step)) | (down & (lane + step)) | (across & (lane ^ step)) |
                         (indexed & (first | (step & ~segment)));
        in_range[i] = (up & truth(wanted >= limit)) | (~up & truth(wanted <= limit));
        sources[i] = lane ^ ((lane ^ wanted) & in_range[i]);
    }
}

void shuffle_sources(const struct instruction *op, char *registers, uint32_t *sources)
{
    uint32_t in_range[WARP_LANES];
    find_sources(op, registers, sources, in_range);
}

VECTORIZED HANDLER(op_shuffle)
{
    const uint32_t *values = row_of(registers, op->in[0]);
    _Alignas(64) uint32_t sources[WARP_LANES], in_range[WARP_LANES], results[WARP_LANES];
    find_sources(op, registers, sources, in_range);
    EACH_LANE(i)
        results[i] = values[sources[i]];
    /* What a lane that takes no part gives is undefined. */
    EACH_OF(lane, mask == ALL_LANES ? 0 : mask)
        results[lane] &= lane_on(mask, sources[lane]);
    commit(registers, op->out[0], mask, results);
    if (op->out[1])
        commit(registers, op->out[1], mask, in_range);
}

VECTORIZED HANDLER(op_vote)
{
    const lanes *members = row_of(registers, op->in[MEMBERS]);
    lanes ayes = lanes_where(row_of(registers, op->in[0]));
    enum mode mode = op->form.mode;
    uint32_t ballot = truth(mode == MODE_BALLOT), some = truth(mode == MODE_ANY);
    uint32_t all = truth(mode == MODE_ALL || mode == MODE_UNI), none = truth(mode == MODE_UNI);
    _Alignas(64) uint32_t results[WARP_LANES];
    EACH_LANE(i) {
        lanes voters = members[i] & mask, yes = voters & ayes;
        results[i] = (ballot & yes) | (some & truth(yes != 0)) | (all & truth(yes == voters)) |
                     (none & truth(yes == 0));
    }
    commit(registers, op->out[0], mask, results);
}

HANDLER(op_match)
{
    const lanes *members = row_of(registers, op->in[MEMBERS]);
    _Alignas(64) uint32_t results[WARP_LANES] = {0}, unanimous[WARP_LANES] = {0};
    for (lanes left = mask; left;) {
        uint64_t value = cell_get(registers, op->in[0], __builtin_ctz(left));
        lanes equal = 0;
        EACH_OF(lane, left)
            equal |= cell_get(registers, op->in[0], lane) == value ? lane_bit[lane] : 0;
        EACH_OF(lane, equal) {
            unanimous[lane] = truth(!(members[lane] & mask & ~equal));
            results[lane] =
                members[lane] & equal & (op->form.mode == MODE_ALL ? unanimous[lane] : ALL_LANES);
        }
        left &= ~equal;
    }
    commit(registers, op->out[0], mask, results);
    if (op->out[1])
        commit(registers, op->out[1], mask, unanimous);
}

HANDLER(op_reduce)
{
    const lanes *members = row_of(registers, op->in[MEMBERS]);
    const uint32_t *values = row_of(registers, op->in[0]);
    _Alignas(64) uint32_t results[WARP_LANES] = {0};
    for (lanes left = mask; left;) {
        unsigned first = __builtin_ctz(left);
        lanes others = members[first] & left & ~lane_bit[first];
        uint64_t total = values[first];
        EACH_OF(lane, others)
            total = atomic_update(&op->form, total, values[lane], 0);
        EACH_OF(lane, others | lane_bit[first])
            results[lane] = total;
        left &= ~(others | lane_bit[first]);
    }
    commit(registers, op->out[0], mask, results);
}
