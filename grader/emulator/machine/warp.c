/* The inner loop, and the choice among a warp's paths. */
#include "emulator/events.h"
#include "emulator/ops/lanes.h"

enum {
    TURN_STEPS = 1 << 16,
    /* This many turns of a loop that read the same values make it a wait. */
    SPIN_TURNS = 2,
};

void warp_park(struct warp *warp, struct path path)
{
    for (struct path *other = warp->paths; other < warp->paths + warp->path_count; other++) {
        if (other->at == path.at && other->frame == path.frame && other->state == path.state) {
            other->mask |= path.mask;
            return;
        }
    }
    warp->paths[warp->path_count++] = path;
}

struct path warp_take(struct warp *warp, uint32_t index)
{
    struct path path = warp->paths[index];
    warp->paths[index] = warp->paths[--warp->path_count];
    return path;
}

/* A deeper call comes first: its lanes are behind those that did not make it. */
static uint64_t order_of(const struct path *path)
{
    return (uint64_t)~path->frame->depth << 32 | path->at->rank;
}

static bool pick(struct warp *warp, struct path *chosen)
{
    uint64_t lowest = UINT64_MAX, second = UINT64_MAX;
    uint32_t index = 0;
    for (uint32_t i = 0; i < warp->path_count; i++) {
        uint64_t order =
            warp->paths[i].state == PATH_READY ? order_of(&warp->paths[i]) : UINT64_MAX;
        if (order < lowest) {
            second = lowest;
            lowest = order;
            index = i;
        } else if (order < second) {
            second = order;
        }
    }
    if (lowest == UINT64_MAX)
        return false;
    *chosen = warp_take(warp, index);
    warp->rival_rank = second >> 32 == lowest >> 32 ? (uint32_t)second : UINT32_MAX;
    return true;
}

/* Called at the head of a loop. */
INLINE bool is_spinning(struct warp *warp)
{
    if (!warp->polled)
        return false;
    warp->same_polls = warp->polled == warp->last_polled ? warp->same_polls + 1 : 0;
    warp->last_polled = warp->polled;
    warp->polled = 0;
    return warp->same_polls >= SPIN_TURNS;
}

/* The lanes that do not take the branch go on, and the others are parked. */
INLINE void branch(struct warp *warp, struct path *path)
{
    const struct basic_block *block = path->at;
    lanes taking = path->mask & lanes_where(row_of(path->frame->registers, block->last->in[0]));
    if (taking == path->mask) {
        path->at = block->taken;
        return;
    }
    path->at = block->next;
    if (!taking)
        return;
    path->mask ^= taking;
    warp_park(warp, (struct path){block->taken, path->frame, taking, PATH_READY});
    if (block->taken->rank < warp->rival_rank)
        warp->rival_rank = block->taken->rank;
}

INLINE void meet(struct warp *warp, struct path *path, bool watched)
{
    const struct instruction *op = path->at->last;
    if (path->mask != warp->live) {
        const lanes *members = row_of(path->frame->registers, op->in[MEMBERS]);
        lanes wanted = 0;
        EACH_LANE(i)
            wanted |= members[i] & lane_on(path->mask, i);
        if (wanted & warp->live & ~path->mask) {
            path->state = PATH_MEETING;
            return;
        }
    }
    if (watched)
        ANNOUNCE(meeting, &(struct meeting_event){warp, op, path->frame, path->mask, path->mask});
    op->run(warp, op, path->frame->registers, path->mask);
    path->at = path->at->next;
}

/* Returns whether the path may run on without a look at the others. */
INLINE bool end_block(struct warp *warp, struct path *path, bool watched)
{
    switch (path->at->ending) {
    case END_JUMP:
        path->at = path->at->next;
        return true;
    case END_BRANCH:
        branch(warp, path);
        return true;
    case END_MEET:
        meet(warp, path, watched);
        return path->state == PATH_READY;
    case END_BARRIER:
        if (barrier_arrive(warp, path))
            path->state = PATH_AT_BARRIER;
        else
            path->at = path->at->next;
        return false;
    case END_CALL:
        path_call(warp, path);
        return false;
    default:
        if (path->at->ending == END_RETURN && path->frame->caller) {
            path_return(warp, path);
        } else {
            warp->live &= ~path->mask;
            path->mask = 0;
        }
        return false;
    }
}

/* Runs the path until another should run, and parks what is left of it. */
INLINE void run_path(struct warp *warp, struct path path, uint64_t last_step, bool watched)
{
    struct worker *worker = warp->worker;
    char *registers = path.frame->registers;
    warp->running_frame = path.frame;
    for (;;) {
        const struct basic_block *block = path.at;
        lanes mask = path.mask;
        for (const struct instruction *op = block->first, *last = block->last; op != last; op++) {
            if (watched && (op->effect || warp->is_traced))
                announce_instruction(warp, op, registers, mask);
            op->run(warp, op, registers, mask);
        }
        if (watched)
            ANNOUNCE(ran, warp, &path);
        worker->steps += block->weight;
        worker->thread_instructions += (uint64_t)block->weight * __builtin_popcount(mask);
        if (!end_block(warp, &path, watched))
            break;
        if (path.at->heads_loop && is_spinning(warp)) {
            path.state = PATH_YIELDED;
            break;
        }
        if (path.at->rank >= warp->rival_rank || worker->steps >= last_step)
            break;
    }
    if (worker->steps >= last_step && path.mask) {
        worker_pay(warp, path.at->first, __builtin_ctz(path.mask));
        /* It may be a wait whose readings change all the time. */
        if (warp->last_polled && path.state == PATH_READY)
            path.state = PATH_YIELDED;
    }
    if (path.mask)
        warp_park(warp, path);
}

/* Makes the paths that stepped aside ready again, and says whether there were any. */
static bool wake_yielded(struct warp *warp)
{
    bool found = false;
    for (uint32_t i = warp->path_count; i--;) {
        if (warp->paths[i].state != PATH_YIELDED)
            continue;
        struct path path = warp_take(warp, i);
        path.state = PATH_READY;
        warp_park(warp, path);
        found = true;
    }
    return found;
}

static bool has_meeting(const struct warp *warp)
{
    for (uint32_t i = 0; i < warp->path_count; i++)
        if (warp->paths[i].state == PATH_MEETING)
            return true;
    return false;
}

/* Paths that stepped aside stay there while another is ready, which gets the next turn. */
static enum progress end_turn(const struct warp *warp)
{
    return warp->last_polled ? PROGRESS_SPINNING : PROGRESS_WORKING;
}

INLINE enum progress run_paths(struct warp *warp, bool watched)
{
    uint64_t last_step = warp->worker->steps + TURN_STEPS;
    struct path path;
    do {
        while (pick(warp, &path)) {
            run_path(warp, path, last_step, watched);
            if (warp->worker->steps >= last_step)
                return end_turn(warp);
        }
    } while (has_meeting(warp) && meetings_complete(warp));
    return wake_yielded(warp) ? PROGRESS_SPINNING : PROGRESS_WAITING;
}

/* Two copies of the loop, so that this one pays nothing for the listeners. */
VECTORIZED static enum progress run_unwatched(struct warp *warp)
{
    return run_paths(warp, false);
}

VECTORIZED static enum progress run_watched(struct warp *warp)
{
    return run_paths(warp, true);
}

enum progress warp_run(struct warp *warp)
{
    warp->polled = warp->last_polled = 0;
    return warp->is_watched ? run_watched(warp) : run_unwatched(warp);
}
