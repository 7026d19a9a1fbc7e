/* Calls of device functions. Lanes that call together share a frame, which has the function's
 * registers and its stretch of local memory. Arguments and results lie in that stretch. */
#include "emulator/machine/access.h"
#include "emulator/ops/lanes.h"

enum { MAX_CALL_DEPTH = 1024, MAX_STACK_BYTES = 64 << 10, MAX_BUILTIN_ARGUMENTS = 5 };

void frame_reserve_local(struct warp *warp, const struct frame *frame)
{
    uint32_t end = frame->local_start + frame->function->local_bytes;
    if (end <= warp->local_bytes || !frame->function->local_bytes)
        return;
    warp->local_bytes = end;
    if (end + LOCAL_MARGIN <= warp->local_capacity)
        return;
    uint32_t capacity = end + LOCAL_MARGIN + warp->local_capacity;
    char *larger = pool_take(&warp->worker->pool, (size_t)capacity * WARP_LANES);
    if (warp->local)
        memcpy(larger, warp->local, (size_t)warp->local_capacity * WARP_LANES);
    warp->local = larger;
    warp->local_capacity = capacity;
}

static void copy_slot(struct warp *warp, lanes mask, uint32_t to, uint32_t from, uint32_t bytes)
{
    uint32_t step = (to | from | bytes) % 4 ? 1 : 4;
    EACH_OF(lane, mask) {
        for (uint32_t i = 0; i < bytes; i += step) {
            char *target = warp->local + local_offset(to + i, lane);
            const char *origin = warp->local + local_offset(from + i, lane);
            if (step == 4)
                memcpy(target, origin, 4);
            else
                *target = *origin;
        }
    }
}

static struct frame *frame_obtain(struct warp *warp, const struct function *function)
{
    for (struct frame **link = &warp->spare_frames; *link; link = &(*link)->caller) {
        struct frame *frame = *link;
        if (frame->function == function) {
            *link = frame->caller;
            return frame;
        }
    }
    struct frame *frame = pool_take(&warp->worker->pool, sizeof *frame);
    frame->function = function;
    frame->registers = pool_take(&warp->worker->pool, function->register_bytes);
    return frame;
}

static bool slots_match(const slot_list *given, const slot_list *wanted)
{
    if (given->count != wanted->count)
        return false;
    for (size_t i = 0; i < given->count; i++)
        if (given->items[i].bytes != wanted->items[i].bytes && (i || given->items[i].bytes))
            return false;
    return true;
}

static void enter(struct warp *warp, struct path *path, const struct function *callee)
{
    struct frame *caller = path->frame;
    const slot_list *slots = &path->at->call;
    uint32_t start = caller->local_start + caller->function->local_bytes;
    unsigned lane = __builtin_ctz(path->mask);
    if (!slots_match(slots, &callee->signature))
        thread_needs_gpu(warp, path->at->last, lane, "calls a function of another type");
    if (caller->depth == MAX_CALL_DEPTH || (caller->caller && start > MAX_STACK_BYTES))
        thread_needs_gpu(warp, path->at->last, lane, "nests calls deeper than the emulator goes");

    struct frame *frame = frame_obtain(warp, callee);
    *frame = (struct frame){callee, frame->registers,  caller,    path->at,
                            start,  caller->depth + 1, path->mask};
    frame_reserve_local(warp, frame);
    for (size_t i = 1; i < slots->count; i++)
        copy_slot(warp, path->mask, start + callee->signature.items[i].offset,
                  caller->local_start + slots->items[i].offset, slots->items[i].bytes);
    path->frame = frame;
    path->at = callee->blocks.items;
}

/* The byte of a lane's slot. */
static char *slot_byte(struct warp *warp, const struct path *path, size_t slot, uint32_t byte,
                       unsigned lane)
{
    uint32_t address = path->frame->local_start + path->at->call.items[slot].offset + byte;
    return warp->local + local_offset(address, lane);
}

static void call_builtin(struct warp *warp, struct path *path, struct text name)
{
    const slot_list *slots = &path->at->call;
    EACH_OF(lane, path->mask) {
        uint64_t values[1 + MAX_BUILTIN_ARGUMENTS] = {0};
        for (size_t i = 1; i < slots->count && i < COUNT_OF(values); i++)
            for (uint32_t byte = 0; byte < slots->items[i].bytes && byte < 8; byte++)
                ((char *)&values[i])[byte] = *slot_byte(warp, path, i, byte, lane);
        values[0] = builtin_call(warp, path->at->last, lane, name, values + 1);
        for (uint32_t byte = 0; byte < slots->items[0].bytes && byte < 8; byte++)
            *slot_byte(warp, path, 0, byte, lane) = ((char *)values)[byte];
    }
    path->at = path->at->next;
}

static void call_one(struct warp *warp, struct path *path, uint64_t address)
{
    const struct kernel *kernel = warp->worker->launch->kernel;
    uint64_t index = address - FUNCTION_ADDRESSES;
    const struct routine *routine =
        index < kernel->module->routines.count ? kernel->functions[index].routine : NULL;
    if (!routine || routine->is_kernel)
        thread_fault(warp, path->at->last, __builtin_ctz(path->mask), STATUS_INVALID_PC,
                     "calls through a pointer that is not to a device function");
    if (routine->has_body)
        enter(warp, path, &kernel->functions[index]);
    else
        call_builtin(warp, path, routine->name);
}

void path_call(struct warp *warp, struct path *path)
{
    const uint64_t *addresses = row_of(path->frame->registers, path->at->last->in[0]);
    for (;;) {
        uint64_t address = addresses[__builtin_ctz(path->mask)];
        struct path part = *path;
        EACH_OF(lane, path->mask)
            part.mask &= addresses[lane] == address ? ALL_LANES : ~lane_bit[lane];
        call_one(warp, &part, address);
        if (part.mask == path->mask) {
            *path = part;
            return;
        }
        path->mask ^= part.mask;
        warp_park(warp, part);
    }
}

void path_return(struct warp *warp, struct path *path)
{
    struct frame *frame = path->frame;
    struct slot result = frame->call_site->call.items[0];
    copy_slot(warp, path->mask, frame->caller->local_start + result.offset,
              frame->local_start + frame->function->signature.items[0].offset, result.bytes);
    path->frame = frame->caller;
    path->at = frame->call_site->next;
    frame->users &= ~path->mask;
    if (!frame->users) {
        frame->caller = warp->spare_frames;
        warp->spare_frames = frame;
    }
}
