#include "emulator/ops/async.h"

#include "emulator/events.h"
#include "emulator/machine/access.h"
#include "emulator/ops/lanes.h"

enum { COUNT_BITS = 20, MAX_COUNT = (1 << COUNT_BITS) - 1, IN_USE = 0x2a5a5a, PHASES = 4 };

/* PTX leaves the layout open. A token is a copy from before the arrival. */
union mbarrier {
    struct {
        uint64_t pending : COUNT_BITS, expected : COUNT_BITS, mark : 22, phase : 2;
    };
    uint64_t bits;
};

/* An instruction's lanes, as they are announced. */
struct step {
    struct warp *warp;
    const struct instruction *op;
    char *registers;
    lanes mask;
};

static void announce(struct step step, enum effect effect, enum space space, operand base,
                     uint64_t offset)
{
    if (!step.warp->is_watched)
        return;
    uint64_t addresses[WARP_LANES];
    EACH_LANE(i)
        addresses[i] = cell_get(step.registers, base, i) + offset;
    announce_access(&(struct access_event){.warp = step.warp,
                                           .op = step.op,
                                           .registers = step.registers,
                                           .mask = step.mask,
                                           .effect = effect,
                                           .space = space,
                                           .bytes = step.op->bytes},
                    addresses);
}

HANDLER(op_copy_async)
{
    unsigned bytes = op->bytes;
    uint64_t from_offset = cell_get(registers, op->in[2], 0);
    lanes whole = 0;
    EACH_OF(lane, warp->is_watched ? mask : 0)
        whole |= cell_get(registers, op->in[3], lane) >= bytes ? lane_bit[lane] : 0;
    announce((struct step){warp, op, registers, whole}, EFFECT_LOAD, SPACE_GLOBAL, op->in[1],
             from_offset);
    announce((struct step){warp, op, registers, mask}, EFFECT_STORE, SPACE_SHARED, op->in[0],
             op->offset);
    EACH_OF(lane, mask) {
        struct access to = {SPACE_SHARED, cell_get(registers, op->in[0], lane) + op->offset, bytes,
                            "writes"};
        struct access from = {SPACE_GLOBAL, cell_get(registers, op->in[1], lane) + from_offset,
                              bytes, "reads"};
        char *target = memset(access_locate(warp, op, lane, &to), 0, bytes);
        uint64_t wanted = cell_get(registers, op->in[3], lane);
        if (wanted >= bytes) {
            memcpy(target, access_locate(warp, op, lane, &from), bytes);
            continue;
        }
        for (from.bytes = 1; wanted--; from.address++)
            *target++ = *access_locate(warp, op, lane, &from);
    }
}

HANDLER(op_commit_copies)
{
    ANNOUNCE(async_stepping, warp, mask, ASYNC_COMMIT, 0);
}

HANDLER(op_wait_for_copies)
{
    ANNOUNCE(async_stepping, warp, mask, ASYNC_WAIT, op->offset);
}

static uint32_t address_of(const struct instruction *op, const char *registers, unsigned lane)
{
    return cell_get(registers, op->in[0], lane) + op->offset;
}

static union mbarrier *locate(struct warp *warp, const struct instruction *op,
                              const char *registers, unsigned lane)
{
    struct access access = {op->form.space, cell_get(registers, op->in[0], lane) + op->offset,
                            op->bytes, "uses an mbarrier of"};
    union mbarrier *barrier = (union mbarrier *)access_locate(warp, op, lane, &access);
    if (access.space != SPACE_SHARED)
        thread_fault(warp, op, lane, STATUS_INVALID_ADDRESS_SPACE,
                     "uses an mbarrier that is not in shared memory");
    return barrier;
}

static union mbarrier *locate_in_use(struct warp *warp, const struct instruction *op,
                                     const char *registers, unsigned lane)
{
    union mbarrier *barrier = locate(warp, op, registers, lane);
    if (barrier->mark != IN_USE)
        thread_fault(warp, op, lane, STATUS_LAUNCH_FAILURE,
                     "uses a barrier that has not been initialised, or has been overwritten; one "
                     "thread must call init, and then all call __syncthreads");
    return barrier;
}

/* To the listeners init writes a barrier and all else reads it, so only init can race. */
static void announce_use(struct warp *warp, const struct instruction *op, char *registers,
                         lanes mask, enum effect effect)
{
    announce((struct step){warp, op, registers, mask}, effect, op->form.space, op->in[0],
             op->offset);
}

/* To the listeners each phase is an address of its own, so that a wait for one phase does not come
 * after the arrivals of the next. */
static uint32_t phase_address(struct warp *warp, const struct instruction *op,
                              const char *registers, lanes group, int phases_ago)
{
    unsigned lane = __builtin_ctz(group), phase = locate_in_use(warp, op, registers, lane)->phase;
    return address_of(op, registers, lane) + (phase - phases_ago) % PHASES;
}

/* The lanes of mask that use the same barrier as the first of them. */
static lanes alike(const struct instruction *op, const char *registers, lanes mask)
{
    uint32_t first = address_of(op, registers, __builtin_ctz(mask));
    lanes found = 0;
    EACH_OF(lane, mask)
        found |= address_of(op, registers, lane) == first ? lane_bit[lane] : 0;
    return found;
}

#define EACH_GROUP(group, mask)                                                                    \
    for (lanes left = warp->is_watched ? (mask) : 0, group;                                        \
         left && ((group) = alike(op, registers, left)); left &= ~(group))

HANDLER(op_mbarrier_init)
{
    announce_use(warp, op, registers, mask, EFFECT_STORE);
    EACH_OF(lane, mask) {
        uint32_t count = cell_get(registers, op->in[1], lane) & MAX_COUNT;
        *locate(warp, op, registers, lane) = (union mbarrier){{count, count, IN_USE, 0}};
    }
}

HANDLER(op_mbarrier_invalidate)
{
    EACH_OF(lane, mask)
        locate(warp, op, registers, lane)->bits = 0;
}

static void arrive(struct warp *warp, const struct instruction *op, char *registers, lanes mask,
                   bool leaves)
{
    announce_use(warp, op, registers, mask, EFFECT_LOAD);
    EACH_GROUP(group, mask)
        ANNOUNCE(signalled, warp, group, phase_address(warp, op, registers, group, 0));
    EACH_OF(lane, mask) {
        union mbarrier *barrier = locate_in_use(warp, op, registers, lane), token = *barrier;
        uint32_t count = cell_get(registers, op->in[1], lane);
        if (count > barrier->pending)
            thread_fault(warp, op, lane, STATUS_LAUNCH_FAILURE,
                         "arrives at a barrier for %u threads, where only %u are still expected",
                         count, (unsigned)barrier->pending);
        barrier->expected -= leaves ? count : 0;
        barrier->pending -= count;
        if (!barrier->pending && count) {
            barrier->pending = barrier->expected;
            barrier->phase++;
        }
        if (op->out[0])
            cell_set(registers, op->out[0], lane, token.bits);
    }
}

HANDLER(op_mbarrier_arrive)
{
    arrive(warp, op, registers, mask, false);
}

HANDLER(op_mbarrier_leave)
{
    arrive(warp, op, registers, mask, true);
}

HANDLER(op_mbarrier_await_copies)
{
    EACH_GROUP(group, mask) {
        uint32_t address = phase_address(warp, op, registers, group, 0);
        ANNOUNCE(async_stepping, warp, group, ASYNC_DELEGATE, address);
        ANNOUNCE(signalled, warp, group, address);
    }
    EACH_OF(lane, mask)
        locate_in_use(warp, op, registers, lane);
}

HANDLER(op_mbarrier_copies_arrive)
{
    op_mbarrier_await_copies(warp, op, registers, mask);
    arrive(warp, op, registers, mask, false);
}

HANDLER(op_mbarrier_test)
{
    lanes passed = 0;
    EACH_OF(lane, mask) {
        uint64_t given = cell_get(registers, op->in[1], lane);
        unsigned phase = op->in[1] & OPERAND_WIDE ? (union mbarrier){.bits = given}.phase : given;
        passed |=
            (locate_in_use(warp, op, registers, lane)->phase ^ phase) & 1 ? lane_bit[lane] : 0;
        cell_set(registers, op->out[0], lane, lane_on(passed, lane));
    }
    EACH_GROUP(group, passed)
        for (int ago = 1; ago <= 2; ago++)
            ANNOUNCE(awaited, warp, group, phase_address(warp, op, registers, group, ago));
}

HANDLER(op_mbarrier_pending)
{
    EACH_OF(lane, mask)
        cell_set(registers, op->out[0], lane,
                 (union mbarrier){.bits = cell_get(registers, op->in[0], lane)}.pending);
}
