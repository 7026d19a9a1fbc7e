#include "emulator/machine/access.h"

#include "emulator/events.h"

#include <inttypes.h>

#define LENIENCE "; a GPU would probably let that pass"
#define OVERRUN(warp, op, advice)                                                                  \
    (&(struct finding){RULE_OUT_OF_BOUNDS, thread_place(warp, op), .cure = (advice)})

static const char SHARED_CURE[] = "check the index; an extern __shared__ array gets its size, in "
                                  "bytes, from the third value in <<<...>>>";
static const char GLOBAL_CURE[] = "test the index against the array's length, as in if (i < n); "
                                  "check that cudaMalloc was given bytes";

/* Memory that is not global: [start, end) is the kernel's, and a GPU tolerates a margin more. */
struct area {
    const char *name;
    uint32_t start, end, margin;
};

static struct area area_of(const struct warp *warp, enum space space)
{
    const struct launch *launch = warp->worker->launch;
    if (space == SPACE_SHARED)
        return (struct area){"the block's shared memory", RESERVED_SHARED_BYTES,
                             RESERVED_SHARED_BYTES + launch->shared_bytes, SHARED_MARGIN};
    if (space == SPACE_PARAM)
        return (struct area){"the kernel's parameters", 0, launch->kernel->parameter_bytes, 0};
    return (struct area){"the thread's local arrays", LOCAL_MARGIN,
                         warp->local ? warp->local_bytes : LOCAL_MARGIN,
                         warp->local ? LOCAL_MARGIN : 0};
}

/* The toolkit's barriers lie there, and listeners hear only of the order that they make. */
static char *locate_reserved(struct warp *warp, const struct instruction *op, unsigned lane,
                             uint32_t address)
{
    if (op->effect == EFFECT_ATOMIC)
        ANNOUNCE(signalled, warp, 1U << lane, address);
    if (op->effect == EFFECT_ATOMIC || op->form.flags & FLAG_VOLATILE)
        ANNOUNCE(awaited, warp, 1U << lane, address);
    return warp->block->shared + address;
}

static char *locate_in_area(struct warp *warp, const struct instruction *op, unsigned lane,
                            const struct access *access)
{
    struct area area = area_of(warp, access->space);
    uint32_t address = access->address;
    if (access->space == SPACE_SHARED && address < area.start && warp->block->uses_reserved_shared)
        return locate_reserved(warp, op, lane, address);
    int64_t offset = (int32_t)(address - area.start), size = area.end - area.start;
#define OUT_OF_AREA(ending)                                                                        \
    "%s %u bytes out of bounds, at byte %" PRId64 " of %s of %" PRId64 " bytes" ending,            \
        access->verb, access->bytes, offset, area.name, size
    if (offset < -(int64_t)area.margin || offset + access->bytes > size + area.margin)
        thread_fault(warp, op, lane, STATUS_ILLEGAL_ADDRESS, OUT_OF_AREA(""));
    if (offset < 0 || offset + access->bytes > size)
        thread_warn(warp, lane,
                    OVERRUN(warp, op, access->space == SPACE_SHARED ? SHARED_CURE : NULL),
                    OUT_OF_AREA(LENIENCE));
    return access->space == SPACE_SHARED  ? warp->block->shared + address
           : access->space == SPACE_PARAM ? warp->worker->launch->parameters + address
                                          : warp->local + local_offset(address, lane);
}

static void warn_of_stray(struct warp *warp, const struct instruction *op, unsigned lane,
                          const struct access *access, const struct region *nearest)
{
    const struct region *freed = region_freed_at(access->address), *named = freed ? freed : nearest;
    thread_warn(warp, lane,
                OVERRUN(warp, op, freed ? "free it only after its last use" : GLOBAL_CURE),
                "%s %u bytes out of bounds, at byte %" PRId64 " of %s allocation of %" PRIu64
                " bytes" LENIENCE,
                access->verb, access->bytes, (int64_t)(access->address - named->start),
                freed ? "a freed" : "an", named->bytes);
}

static char *locate_global(struct warp *warp, const struct instruction *op, unsigned lane,
                           const struct access *access)
{
    const struct region *region = region_beside(access->address);
    if (!region) {
        const char *what = access->address < 1 << 24 ? "through a null pointer"
                           : is_device_address(access->address)
                               ? "out of bounds: far outside any allocation, or in a freed one"
                               : "outside device memory: a host pointer, or a wild index";
        thread_fault(warp, op, lane, STATUS_ILLEGAL_ADDRESS, "%s %u bytes %s", access->verb,
                     access->bytes, what);
    }
    int64_t offset = access->address - region->start;
    if (offset < 0 || (uint64_t)offset + access->bytes > region->bytes)
        warn_of_stray(warp, op, lane, access, region);
    return region->host + offset;
}

char *access_locate(struct warp *warp, const struct instruction *op, unsigned lane,
                    struct access *access)
{
    if (access->space == SPACE_GENERIC)
        access->space = generic_space(access->address);
    if (access->address % access->bytes)
        thread_fault(warp, op, lane, STATUS_MISALIGNED_ADDRESS,
                     "%s %u bytes at a misaligned address, %u past a multiple of %u", access->verb,
                     access->bytes, (unsigned)(access->address % access->bytes), access->bytes);
    return access->space >= SPACE_SHARED ? locate_in_area(warp, op, lane, access)
                                         : locate_global(warp, op, lane, access);
}
