#include "emulator/checks/races.h"

enum { MAX_ACCESS_BYTES = 16 };

static const char *stored_bytes(const struct access_event *access, unsigned lane, char *bytes)
{
    unsigned each = access->bytes / access->op->form.elements;
    for (unsigned i = 0; i < access->op->form.elements; i++)
        memcpy(bytes + i * each,
               &(uint64_t){cell_get(access->registers, access->op->in[1 + i], lane)}, each);
    return bytes;
}

bool stores_same_value(const struct visit *visit, struct touch touch, struct stamp last)
{
    const struct access_event *access = visit->access;
    const char *present = visit->host + touch.offset;
    if (!access && visit->copy->from.host)
        return !memcmp(present, visit->copy->from.host + (present - visit->copy->to.host),
                       touch.bytes);
    if (!access)
        return (uint8_t)*present == visit->copy->value &&
               !memcmp(present, present + 1, touch.bytes - 1);
    /* What a handler of its own stores is not known. */
    if (access->op->effect != EFFECT_STORE)
        return access->effect == EFFECT_STORE;
    char own[MAX_ACCESS_BYTES], others[MAX_ACCESS_BYTES];
    unsigned lane = touch.stamp.thread % WARP_LANES, other = last.thread % WARP_LANES;
    size_t skip = touch.offset - access->offsets[lane];
    /* A lane of this same instruction has not stored its value yet. */
    if (last.time == touch.stamp.time && (last.thread ^ touch.stamp.thread) < WARP_LANES &&
        last.site == touch.stamp.site && access->mask & lane_bit[other] &&
        access->offsets[other] == access->offsets[lane])
        present = stored_bytes(access, other, others) + skip;
    return !memcmp(present, stored_bytes(access, lane, own) + skip, touch.bytes);
}

static bool may_precede(const struct site *read, const struct site *write)
{
    return read->op->effect == EFFECT_LOAD &&
           (read->function != write->function ||
            read->op->location.file != write->op->location.file ||
            read->op->location.line <= write->op->location.line);
}

bool is_peek(const struct site *read, const struct site *write)
{
    return write->op->effect == EFFECT_ATOMIC &&
           (write->op->form.mode != MODE_ADD || read->is_tested) && may_precede(read, write);
}

bool is_test_and_set(const struct site *read, const struct site *write)
{
    /* In a block, to clear a flag that others have yet to test is a missing barrier. */
    bool belong_together =
        read->op->form.space != SPACE_SHARED || (read->is_update && write->is_update);
    return write->is_uniform && read->is_tested && belong_together && may_precede(read, write);
}
