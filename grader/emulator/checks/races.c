/* Compares each access with the last ones to its bytes. */
#include "emulator/checks/races.h"

#include "emulator/checks/backlog.h"
#include "emulator/machine/heap.h"

enum { MAX_RESIDENT_SHADOWS = 128 };

static uint64_t block_of(const struct visit *visit, struct stamp stamp)
{
    if (visit->access && stamp.time >= visit->horizon.block_since)
        return visit->access->warp->block->number;
    return stamp.site ? block_at(stamp.time) : 0;
}

static bool is_other_tasks(struct stamp stamp)
{
    return stamp.time < times.task_start;
}

static bool is_before(const struct visit *visit, struct stamp earlier, unsigned thread)
{
    if (is_plainly_before(&visit->horizon, earlier, thread))
        return true;
    if (is_other_tasks(earlier))
        return task_comes_after(earlier.time);
    return !visit->access || lane_comes_after(visit->access->warp, thread % WARP_LANES, earlier,
                                              block_of(visit, earlier));
}

static void accuse(const struct visit *visit, struct touch touch, bool writes, struct stamp earlier,
                   bool earlier_writes)
{
    const struct site *own = &sites[touch.stamp.site], *other = &sites[earlier.site];
    bool are_threads = touch.stamp.site && earlier.site;
    if (are_threads && (is_peek(own, other) || is_peek(other, own)))
        return;
    struct race race = {{touch.stamp, block_of(visit, touch.stamp), writes},
                        {earlier, block_of(visit, earlier), earlier_writes},
                        .allocation = visit->allocation,
                        .offset = touch.offset};
    race.is_idempotent =
        are_threads && (is_test_and_set(own, other) || is_test_and_set(other, own));
    race.distance = is_other_tasks(earlier)                               ? OTHER_STREAM
                    : race.later.block != race.earlier.block              ? SAME_LAUNCH
                    : (earlier.thread ^ touch.stamp.thread) >= WARP_LANES ? SAME_BLOCK
                                                                          : SAME_WARP;
    race_note(&race);
}

static bool are_both_strong(const struct visit *visit, struct stamp earlier)
{
    return visit->is_strong && earlier.site && sites[earlier.site].is_strong;
}

/* Whoever has stored the value that all writers store reads that value, whichever write it gets. */
static bool has_repeated(const struct visit *visit, struct stamp write, unsigned thread)
{
    if (!visit->access || is_other_tasks(write))
        return true;
    const struct warp *warp = visit->access->warp;
    return warp_order(warp)->repeaters & lane_bit[thread % WARP_LANES] ||
           (block_order(warp->block)->had_repeaters &&
            block_of(visit, write) != warp->block->number);
}

static void weigh_read(const struct visit *visit, struct cell *cell, struct touch touch)
{
    struct stamp write = cell->write;
    if (are_both_strong(visit, write)) {
        /* To have seen a write is to come after it. */
        cell->write.time = 0;
        return;
    }
    if (!(write.is_repeated && has_repeated(visit, write, touch.stamp.thread)) &&
        !is_before(visit, write, touch.stamp.thread))
        accuse(visit, touch, false, write, true);
}

/* Strong writes do not race with each other, so one must not hide a plain write from the next. */
INLINE void note_write(const struct visit *visit, struct cell *cell, struct stamp stamp)
{
    if (visit->is_strong && cell->write.time >= visit->horizon.settled &&
        !are_both_strong(visit, cell->write))
        cell->reads[0] = cell->write;
    cell->write = stamp;
}

/* The first of those who store one value stays the writer. The others are noted like readers, so
 * that they race only with a store of something else. */
static void note_repeat(const struct visit *visit, struct cell *cell, struct stamp stamp)
{
    cell->write.is_repeated = true;
    cell_note_read(cell, &visit->horizon, stamp);
    if (visit->access)
        warp_order(visit->access->warp)->repeaters |= lane_bit[stamp.thread % WARP_LANES];
}

static void weigh_write(const struct visit *visit, struct cell *cell, struct touch touch)
{
    struct stamp last = cell->write;
    bool is_among_strong = are_both_strong(visit, last);
    bool is_atomic = visit->access && visit->access->effect == EFFECT_ATOMIC;
    bool is_unordered =
        !(is_among_strong && is_atomic) && !is_before(visit, last, touch.stamp.thread);
    if ((is_unordered || last.is_repeated) && stores_same_value(visit, touch, last)) {
        note_repeat(visit, cell, touch.stamp);
        return;
    }
    if (is_unordered && !is_among_strong)
        accuse(visit, touch, true, last, true);
    for (int i = 0; i < 2; i++) {
        struct stamp read = cell->reads[i];
        if (!is_plainly_before(&visit->horizon, read, touch.stamp.thread) &&
            !are_both_strong(visit, read) && !is_before(visit, read, touch.stamp.thread))
            accuse(visit, touch, true, read,
                   read.site && sites[read.site].op->effect == EFFECT_STORE);
    }
    /* A thread that adds and does not look has learnt nothing of another warp's addition. */
    bool keeps_last = is_among_strong && is_atomic && sites[touch.stamp.site].is_unused &&
                      !is_plainly_before(&visit->horizon, last, touch.stamp.thread) &&
                      (last.time < visit->horizon.block_since ||
                       (last.thread ^ touch.stamp.thread) >= WARP_LANES);
    if (!keeps_last)
        note_write(visit, cell, touch.stamp);
}

INLINE void visit_cell(const struct visit *visit, struct cell *cell, struct touch touch,
                       bool writes)
{
    unsigned thread = touch.stamp.thread;
    bool follows_write = is_plainly_before(&visit->horizon, cell->write, thread);
    if (!writes) {
        if (!follows_write)
            weigh_read(visit, cell, touch);
        if (!visit->is_strong)
            cell_note_read(cell, &visit->horizon, touch.stamp);
    } else if (follows_write && is_plainly_before(&visit->horizon, cell->reads[0], thread) &&
               is_plainly_before(&visit->horizon, cell->reads[1], thread)) {
        note_write(visit, cell, touch.stamp);
    } else {
        weigh_write(visit, cell, touch);
    }
}

INLINE void visit_lanes(const struct visit *visit, const struct shadow *shadow, struct stamp stamp,
                        bool writes)
{
    const struct access_event *access = visit->access;
    unsigned bytes = access->bytes, spare_bits = __builtin_ctz(bytes), first = stamp.thread;
    /* An update that leaves the value as it is only reads, as in the pivot row of Floyd-Warshall.
     */
    bool may_keep = writes && (sites[stamp.site].is_update || sites[stamp.site].is_extreme);
    EACH_OF(lane, access->mask) {
        uint32_t offset = access->offsets[lane];
        const struct shadow_page *page = shadow_page(shadow, offset, spare_bits);
        if (!page)
            continue;
        stamp.thread = first + lane;
        struct cell *cell = shadow_cell(page, offset);
        bool changes =
            writes && !(may_keep && stores_same_value(visit, (struct touch){stamp, offset, bytes},
                                                      (struct stamp){0}));
        for (unsigned step = 1U << page->spare_bits, done = 0; done < bytes; done += step)
            visit_cell(visit, cell++, (struct touch){stamp, offset + done, step}, changes);
    }
}

static struct horizon horizon_of(const struct warp *warp, bool is_global)
{
    uint32_t block_met_at = block_order(warp->block)->met_at,
             warp_met_at = warp_order(warp)->met_at;
    if (is_global)
        time_give_to(warp->block->number);
    return (struct horizon){is_global ? times.settled : block_met_at,
                            is_global ? times.block_since : 0, block_met_at,
                            warp_met_at > block_met_at ? warp_met_at : block_met_at};
}

static void accessing(const struct access_event *access)
{
    const struct warp *warp = access->warp;
    const struct site *site = &sites[access->op->site];
    struct allocation *allocation = access->region ? allocation_of(access->region) : NULL;
    struct shadow *shadow = allocation ? &allocation->shadow : warp->block->notes[NOTE_RACES];
    if (access->space == SPACE_LOCAL || !shadow || !shadow->pages ||
        access->op->site >> STAMP_SITE_BITS || (allocation && is_heap(allocation->region.start)))
        return;
    /* Once a warp has learnt through a flag, it may read volatile data ahead and then drop it. */
    bool is_strong = site->is_strong || (site->is_volatile && warp_order(warp)->view);
    const struct visit visit = {
        access, NULL, allocation, access->host, horizon_of(warp, allocation), is_strong};
    struct stamp stamp = {times.now, warp->number * WARP_LANES, access->op->site, false};
    if (access->effect != EFFECT_LOAD) {
        backlog_expect_write(shadow, (struct range){access->first, access->end, stamp.time},
                             visit.horizon.settled);
        visit_lanes(&visit, shadow, stamp, true);
    } else if (is_strong || !backlog_take(shadow, access, visit.horizon, stamp)) {
        visit_lanes(&visit, shadow, stamp, false);
    }
}

static void visit_copy_end(const struct copy_event *copy, struct copy_end end, bool writes)
{
    struct allocation *allocation = end.region ? allocation_of(end.region) : NULL;
    if (!allocation || !allocation->shadow.pages)
        return;
    struct visit visit = {.copy = copy,
                          .allocation = allocation,
                          .host = end.region->host,
                          .horizon = {times.settled, .block_since = UINT32_MAX}};
    uint64_t offset = end.host - end.region->host, last = offset + copy->bytes;
    if (writes)
        backlog_expect_write(&allocation->shadow, (struct range){offset, last, times.now},
                             times.settled);
    while (offset < last) {
        uint64_t stop = round_up(offset + 1, SHADOW_PAGE_BYTES);
        uint64_t edges =
            offset | SHADOW_PAGE_BYTES | (stop < last || last == end.region->bytes ? 0 : last);
        const struct shadow_page *page =
            shadow_page(&allocation->shadow, offset, __builtin_ctzll(edges));
        for (uint64_t step; page && offset < stop && offset < last; offset += step) {
            step = 1U << page->spare_bits;
            struct touch touch = {
                {.time = times.now}, offset, step < last - offset ? step : last - offset};
            visit_cell(&visit, shadow_cell(page, offset), touch, writes);
        }
        offset = stop;
    }
}

static void copying(const struct copy_event *copy)
{
    visit_copy_end(copy, copy->from, false);
    visit_copy_end(copy, copy->to, true);
    races_report();
}

static void allocated(const struct region *region)
{
    shadow_reserve(&allocation_of(region)->shadow, region->bytes);
}

/* They pass from launch to launch. What they hold is older than any block that starts. */
static struct shadow shared_shadows[MAX_RESIDENT_SHADOWS];
static size_t shared_shadows_in_use;

static void block_began(struct block *block)
{
    if (block->notes[NOTE_RACES] || shared_shadows_in_use == MAX_RESIDENT_SHADOWS)
        return;
    struct shadow *shadow = &shared_shadows[shared_shadows_in_use++];
    if (shadow_reserve(shadow, block->worker->launch->shared_bytes))
        block->notes[NOTE_RACES] = shadow;
}

static void launch_ended(__attribute__((unused)) const struct launch *launch)
{
    shared_shadows_in_use = 0;
    races_report();
}

const struct listener races_listener = {"checks",
                                        .allocated = allocated,
                                        .copying = copying,
                                        .launch_ended = launch_ended,
                                        .block_began = block_began,
                                        .accessing = accessing};
