#include "emulator/checks/order.h"

static void block_began(struct block *block)
{
    struct block_order *order = block_note(
        block, NOTE_ORDER, sizeof *order + block->warp_count * sizeof(struct warp_order));
    *order = (struct block_order){.met_at = time_tick()};
    for (uint32_t i = 0; i < block->warp_count; i++)
        memset(&order->warps[i], 0, offsetof(struct warp_order, lanes_met_at));
}

VECTORIZED static void meet_in_part(struct warp_order *order, lanes group, uint32_t now)
{
    uint32_t latest[WARP_LANES];
    EACH_LANE(i)
        latest[i] = now & lane_on(group, i);
    /* What is left from earlier blocks is older than anything in this one. */
    EACH_OF(lane, group) {
        const uint32_t *known = order->lanes_met_at[lane];
        EACH_LANE(i)
            latest[i] = known[i] > latest[i] ? known[i] : latest[i];
    }
    EACH_OF(lane, group)
        memcpy(order->lanes_met_at[lane], latest, sizeof latest);
    order->part_met_at = now;
}

/* PTX promises order only for __syncwarp. Shuffles and votes give it on every GPU so far. */
static void meeting(const struct meeting_event *meeting)
{
    struct warp_order *order = warp_order(meeting->warp);
    const lanes *members = row_of(meeting->frame->registers, meeting->op->in[MEMBERS]);
    uint32_t now = time_tick();
    for (lanes left = meeting->mask, group; left; left &= ~group) {
        unsigned first = __builtin_ctz(left);
        group = (members[first] & meeting->present) | lane_bit[first];
        order->repeaters |= order->repeaters & group ? group : 0;
        if (meeting->warp->live & ~group)
            meet_in_part(order, group, now);
        else
            order->met_at = now;
    }
}

static bool is_for_whole_block(const struct block *block, const struct barrier *barrier)
{
    for (uint32_t i = 0; barrier->threads && i < block->warp_count; i++) {
        const struct warp *warp = &block->warps[i];
        if (warp->live & ~barrier->arrived[i])
            return false;
        for (uint32_t path = 0; path < warp->path_count; path++)
            if (warp->paths[path].state != PATH_AT_BARRIER)
                return false;
    }
    return true;
}

/* A thread that only arrives at a barrier goes on, so what counts is what it had done by then. */
static const struct view **arrivals(struct block *block, const struct barrier *barrier)
{
    return &block_order(block)->arrivals[barrier - block->barriers];
}

static void barrier_reached(struct warp *warp, lanes mask, const struct barrier *barrier)
{
    const struct view **arrived = arrivals(warp->block, barrier);
    if (barrier->threads)
        *arrived = view_join(*arrived, view_of_lanes(warp, mask));
}

/* The warps that wait pool what they know, and also their fences: one thread commonly sets the
 * flag for what all have written and fenced. */
static void barrier_opening(struct block *block, const struct barrier *barrier)
{
    struct block_order *order = block_order(block);
    bool is_whole = is_for_whole_block(block, barrier);
    const struct view *view = is_whole ? NULL : *arrivals(block, barrier), *fenced[SCOPES] = {0};
    lanes repeaters = 0;
    *arrivals(block, barrier) = NULL;
    for (uint32_t i = 0; i < block->warp_count; i++) {
        const struct warp_order *warp = &order->warps[i];
        if (!is_whole && !barrier->arrived[i])
            continue;
        repeaters |= warp->repeaters;
        view = warp->view ? view_join(view, warp->view) : view;
        for (int scope = 0; scope < SCOPES && warp->fenced[scope]; scope++)
            fenced[scope] = view_join(fenced[scope], warp->fenced[scope]);
    }
    for (uint32_t i = 0; (view || repeaters || *fenced) && i < block->warp_count; i++) {
        struct warp_order *warp = &order->warps[i];
        if (!is_whole && !barrier->arrived[i])
            continue;
        warp->repeaters = repeaters && !is_whole ? ALL_LANES : 0;
        warp->view = view;
        memcpy(warp->fenced, fenced, sizeof fenced);
    }
    order->had_repeaters |= is_whole && repeaters;
    if (is_whole)
        order->met_at = time_tick();
}

bool lane_comes_after(const struct warp *warp, unsigned lane, struct stamp access, uint64_t block)
{
    struct warp_order *order = warp_order(warp);
    unsigned other = access.thread % WARP_LANES;
    if (block == warp->block->number) {
        if (access.time < block_order(warp->block)->met_at)
            return true;
        if (access.thread / WARP_LANES == warp->number &&
            (other == lane || access.time < order->met_at ||
             access.time < order->lanes_met_at[lane][other]))
            return true;
    }
    return time_has_run_out() || view_holds(order, access, block);
}

const struct listener order_listener = {"checks", .block_began = block_began, .meeting = meeting,
                                        .barrier_reached = barrier_reached,
                                        .barrier_opening = barrier_opening};
