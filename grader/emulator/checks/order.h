/* The order of the accesses in one launch: what happens before what, on any GPU and in any run.
 *
 * A thread comes after its own past, after what its block did before their last barrier, and after
 * what a lane did before the two last met. So times do for vector clocks. Whatever else a warp has
 * learnt, through fences and flags or from a barrier for part of the block, is in its view. */
#ifndef CUGRADE_EMULATOR_ORDER_H
#define CUGRADE_EMULATOR_ORDER_H

#include "emulator/checks/shadow.h"
#include "emulator/checks/timelines.h"

enum scope { SCOPE_BLOCK, SCOPE_DEVICE, SCOPES };

struct warp_order {
    uint32_t met_at;      /* when all its lanes last met */
    uint32_t part_met_at; /* when some did; `lanes_met_at` says which */
    lanes repeaters;      /* since the last barrier: after a store of what others stored too */
    const struct view *view;
    const struct view *fenced[SCOPES]; /* what setting a flag would hand over */
    const struct view *last_learnt, *last_useful[MAX_WARPS];
    uint32_t lanes_met_at[WARP_LANES][WARP_LANES];
};

struct block_order {
    uint32_t met_at;
    bool had_repeaters; /* before that */
    const struct view *arrivals[BARRIERS];
    struct warp_order warps[];
};

static inline struct block_order *block_order(const struct block *block)
{
    return block->notes[NOTE_ORDER];
}

static inline struct warp_order *warp_order(const struct warp *warp)
{
    return &block_order(warp->block)->warps[warp->number];
}

/* Whether what the lane does now comes after that access, made in that block of this launch. */
bool lane_comes_after(const struct warp *warp, unsigned lane, struct stamp access, uint64_t block);

/* handover.c. A view is a set of accesses. It never changes, and NULL is the empty one. */

/* All that these lanes come after, or have done themselves. */
const struct view *view_of_lanes(const struct warp *warp, lanes mask);
const struct view *view_join(const struct view *a, const struct view *b);
/* Whether the access is in the warp's view. */
bool view_holds(struct warp_order *order, struct stamp access, uint64_t block);

#endif
