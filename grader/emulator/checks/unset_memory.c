/* Marks in memory. */
#include "emulator/checks/unset.h"

#include <stdlib.h>

#define ALL_BYTES_SET UINT64_C(0x0101010101010101)

static uint32_t local_bytes(const struct warp *warp)
{
    return warp->root.function->local_bytes;
}

static void block_began(struct block *block)
{
    struct block_marks *marks = block_marks(block);
    struct pool *pool = &block->worker->pool;
    size_t shared = block->worker->launch->shared_bytes;
    size_t local = (size_t)local_bytes(block->warps) * WARP_LANES;
    marks->shared = marks->shared ? memset(marks->shared, 0, shared) : pool_take(pool, shared);
    for (struct warp_marks *warp = marks->warps; local && warp < marks->warps + block->warp_count;
         warp++)
        warp->local = warp->local ? memset(warp->local, 0, local) : pool_take(pool, local);
}

/* A function's result arrives in the caller's local memory without a store. */
void unset_call(struct warp *warp, const struct path *path)
{
    struct slot result = path->at->call.items[0];
    mark *local = block_marks(warp->block)->warps[warp->number].local;
    EACH_OF(lane, path->frame == &warp->root && local ? path->mask : 0)
        memset(local + lane * local_bytes(warp) + result.offset, MARK_SET, result.bytes);
}

/* NULL if the host has no memory for them. */
static mark *make_marks(struct allocation *allocation)
{
    if (!allocation->marks && (allocation->marks = malloc(allocation->region.bytes)))
        memset(allocation->marks, MARK_SET, allocation->region.bytes);
    return allocation->marks;
}

/* A value with any byte set counts as set, as a struct with padding should. */
static mark mark_of_value(const struct access_event *access, const mark *marks, unsigned bytes)
{
    if (memchr(marks, MARK_SET, bytes))
        return 0;
    return *marks == MARK_UNWRITTEN ? origin_of_read(access) : *marks;
}

static void load(const struct access_event *access, unsigned lane, const mark *marks)
{
    const struct instruction *op = access->op;
    unsigned each = access->bytes / op->form.elements;
    for (unsigned i = 0; op->effect && i < op->form.elements; i++)
        register_mark(access->warp, op->out[i], lane,
                      mark_of_value(access, marks + i * each, each));
    /* A call's access is printf's. */
    mark value = op->run ? 0 : mark_of_value(access, marks, access->bytes);
    if (value)
        unset_report_use(access->warp, op, lane, value, "prints");
}

static mark stored_mark(const struct access_event *access, unsigned lane, unsigned element)
{
    const struct instruction *op = access->op;
    return op->effect ? register_marks(access->warp, op->in[1 + element])[lane] : 0;
}

static void store(const struct access_event *access, unsigned lane, mark *marks)
{
    unsigned count = access->op->effect ? access->op->form.elements : 1,
             each = access->bytes / count;
    for (unsigned i = 0; i < count; i++) {
        mark value = stored_mark(access, lane, i);
        memset(marks + i * each, value ? value : MARK_SET, each);
    }
}

static void update(const struct access_event *access, unsigned lane, mark *marks)
{
    enum mode mode = access->op->form.mode;
    mark old = mark_of_value(access, marks, access->bytes), value = stored_mark(access, lane, 0);
    register_mark(access->warp, access->op->out[0], lane, old);
    value = old && mode != MODE_EXCH && mode != MODE_AND ? old : value;
    memset(marks, value ? value | MARK_COMPUTED : MARK_SET, access->bytes);
}

INLINE bool are_all_set(const struct access_event *access, const mark *marks, unsigned bytes)
{
    uint64_t wanted = 0, differences = 0;
    memcpy(&wanted, &(uint64_t){ALL_BYTES_SET}, bytes);
    EACH_OF(lane, access->mask) {
        uint64_t found = 0;
        memcpy(&found, marks + access->offsets[lane], bytes);
        differences |= found ^ wanted;
    }
    return !differences;
}

/* Neighbours' words, all at once. */
static bool is_run_set(const struct access_event *access, const mark *marks)
{
    uint32_t differences = (access->first | access->end) % 4;
    if (differences || access->end - access->first > 4 * ROW_BYTES)
        return false;
    const uint32_t *words = (const uint32_t *)marks;
    for (uint32_t i = access->first / 4; i < access->end / 4; i++)
        differences |= words[i] ^ (uint32_t)ALL_BYTES_SET;
    return !differences;
}

/* Nearly every access is of set values, and has nothing to do with registers. */
static bool take_shortcut(const struct access_event *access, mark *marks)
{
    if ((access->effect == EFFECT_LOAD || !access->warp->is_traced) && is_run_set(access, marks))
        return true;
    if (access->effect == EFFECT_LOAD)
        return access->bytes == 4   ? are_all_set(access, marks, 4)
               : access->bytes == 1 ? are_all_set(access, marks, 1)
               : access->bytes == 2 ? are_all_set(access, marks, 2)
                                    : are_all_set(access, marks, 8) &&
                                          are_all_set(access, marks + access->bytes - 8, 8);
    if (access->warp->is_traced || access->bytes != 4)
        return false;
    if (access->effect == EFFECT_ATOMIC)
        return are_all_set(access, marks, 4);
    EACH_OF(lane, access->mask)
        memset(marks + access->offsets[lane], MARK_SET, 4);
    return true;
}

static mark *global_marks(const struct access_event *access)
{
    struct allocation *allocation = allocation_of(access->region);
    if (access->effect == EFFECT_LOAD)
        return allocation->marks;
    allocation->was_written = true;
    EACH_OF(lane, access->warp->is_traced ? access->mask : 0) {
        for (unsigned i = 0; i < access->op->form.elements; i++) {
            if (stored_mark(access, lane, i))
                return make_marks(allocation);
        }
    }
    return allocation->marks;
}

static void accessing(const struct access_event *access)
{
    struct warp *warp = access->warp;
    bool is_local = access->space == SPACE_LOCAL;
    mark *marks = access->region ? global_marks(access)
                  : is_local     ? block_marks(warp->block)->warps[warp->number].local
                                 : block_marks(warp->block)->shared;
    if (!marks && access->effect == EFFECT_ATOMIC)
        EACH_OF(lane, access->mask)
            register_mark(warp, access->op->out[0], lane, 0);
    if (!marks || (!is_local && take_shortcut(access, marks)))
        return;
    EACH_OF(lane, access->mask) {
        uint32_t offset = access->offsets[lane];
        if (is_local && offset + access->bytes > local_bytes(warp))
            continue;
        mark *at = marks + offset + (is_local ? lane * local_bytes(warp) : 0);
        if (access->effect == EFFECT_LOAD)
            load(access, lane, at);
        else
            (access->effect == EFFECT_STORE ? store : update)(access, lane, at);
    }
}

static void forget_marks(struct allocation *allocation)
{
    free(allocation->marks);
    allocation->marks = NULL;
}

/* The host's own writes are not seen, so memory that it can reach counts as set. */
static void allocated(const struct region *region)
{
    if (region->kind == REGION_DEVICE)
        allocation_of(region)->marks = calloc(region->bytes, 1);
}

static void adopted(const struct region *region, bool is_written)
{
    struct allocation *allocation = allocation_of(region);
    forget_marks(allocation);
    allocation->was_written = is_written;
    if (!is_written)
        allocated(region);
}

static void launch_ended(__attribute__((unused)) const struct launch *launch)
{
    for (struct allocation *each = allocations; each; each = each->next) {
        if (each->marks && region_is_hosts(&each->region)) {
            unset_report_results(each, 0, each->region.bytes, false);
            forget_marks(each);
        }
    }
}

static void copying(const struct copy_event *copy)
{
    const struct allocation *from = copy->from.region ? allocation_of(copy->from.region) : NULL;
    uint64_t start = from ? copy->from.host - from->region.host : 0;
    if (region_is_hosts(copy->to.region)) {
        if (from && from->marks && copy->library_call)
            unset_report_operand(from, start, copy->bytes, copy->library_call);
        else if (from && from->marks && !from->is_harnesses)
            unset_report_results(from, start, copy->bytes, true);
        return;
    }
    struct allocation *to = allocation_of(copy->to.region);
    uint64_t offset = copy->to.host - to->region.host;
    to->was_written |= !from || !from->marks || from->was_written;
    if (from && from->marks && make_marks(to))
        memmove(to->marks + offset, from->marks + start, copy->bytes);
    else if (copy->bytes == to->region.bytes)
        forget_marks(to);
    else if (to->marks)
        memset(to->marks + offset, MARK_SET, copy->bytes);
}

/* The harness's copies come later, and are none of the student's. */
static void finished(void)
{
    for (struct allocation *each = allocations; each; each = each->next)
        if (each->marks && each->is_harnesses)
            unset_report_results(each, 0, each->region.bytes, false);
}

const struct listener unset_memory_listener = {"checks",
                                               .allocated = allocated,
                                               .adopted = adopted,
                                               .copying = copying,
                                               .finished = finished,
                                               .launch_ended = launch_ended,
                                               .block_began = block_began,
                                               .accessing = accessing};
