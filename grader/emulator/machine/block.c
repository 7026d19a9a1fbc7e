/* A block's warps, and the barriers between them. */
#include "emulator/events.h"
#include "emulator/ops/lanes.h"

/* A GPU leaves in shared memory what earlier blocks wrote. This stands for that: it is not zero as
 * an integer, yet tiny and finite as any kind of float. */
enum { SHARED_LEFTOVER = 0x01 };

static void warp_create(struct warp *warp, struct block *block)
{
    struct worker *worker = warp->worker = block->worker;
    struct extent size = worker->launch->block;
    const struct function *entry = worker->launch->kernel->entry;
    warp->block = block;
    warp->is_watched = anybody_listens();
    warp->number = warp - block->warps;
    for (unsigned lane = 0; lane < WARP_LANES; lane++) {
        uint32_t thread = warp->number * WARP_LANES + lane;
        warp->thread_index[0][lane] = thread % size.x;
        warp->thread_index[1][lane] = thread / size.x % size.y;
        warp->thread_index[2][lane] = thread / size.x / size.y;
        warp->present |= thread < extent_volume(size) ? lane_bit[lane] : 0;
    }
    warp->root = (struct frame){.function = entry,
                                .registers = pool_take(&worker->pool, entry->register_bytes),
                                .local_start = LOCAL_MARGIN,
                                .depth = 1};
    frame_reserve_local(warp, &warp->root);
}

struct block *block_create(struct worker *worker)
{
    const struct launch *launch = worker->launch;
    struct block *block = pool_take(&worker->pool, sizeof *block);
    block->worker = worker;
    block->warp_count = round_up(extent_volume(launch->block), WARP_LANES) / WARP_LANES;
    block->warps = pool_take(&worker->pool, block->warp_count * sizeof *block->warps);
    block->shared =
        pool_take(&worker->pool, RESERVED_SHARED_BYTES + launch->shared_bytes + SHARED_MARGIN);
    for (uint32_t i = 0; i < block->warp_count; i++)
        warp_create(&block->warps[i], block);
    return block;
}

static void barrier_reset(struct block *block, unsigned number)
{
    block->barriers[number] = (struct barrier){0};
    block->open_barriers &= ~(1U << number);
}

void block_start(struct block *block, uint64_t number)
{
    const struct launch *launch = block->worker->launch;
    struct extent grid = launch->grid;
    block->number = number;
    block->index =
        (struct extent){number % grid.x, number / grid.x % grid.y, number / grid.x / grid.y};
    memset(block->shared + RESERVED_SHARED_BYTES, SHARED_LEFTOVER, launch->shared_bytes);
    EACH_OF(open, block->open_barriers)
        barrier_reset(block, open);
    for (struct warp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
        warp->live = warp->present;
        warp->is_traced = false;
        warp->path_count = 1;
        warp->paths[0] =
            (struct path){launch->kernel->entry->blocks.items, &warp->root, warp->live, PATH_READY};
    }
    ANNOUNCE(block_began, block);
}

static uint64_t barrier_operand(const struct path *path, int index)
{
    return cell_get(path->frame->registers, path->at->last->in[index], __builtin_ctz(path->mask));
}

bool barrier_arrive(struct warp *warp, const struct path *path)
{
    const struct instruction *op = path->at->last;
    uint64_t number = barrier_operand(path, 0);
    unsigned lane = __builtin_ctz(path->mask);
    if (number >= BARRIERS)
        thread_fault(warp, op, lane, STATUS_ILLEGAL_INSTRUCTION, "uses a barrier past number 15");
    struct barrier *barrier = &warp->block->barriers[number];
    if (barrier->arrived[warp->number] & path->mask)
        thread_needs_gpu(warp, op, lane, "arrives twice at a barrier that is still open");
    if (!barrier->first)
        barrier->first = op;
    if (!op->in[1] && op->location.line != barrier->first->location.line)
        thread_warn(warp, lane,
                    &(struct finding){RULE_BARRIER, thread_place(warp, op),
                                      thread_place(warp, barrier->first),
                                      .cure = "let both ways lead to one __syncthreads"},
                    "is at another __syncthreads than the threads at %s; a GPU lets that "
                    "pass, but CUDA leaves it undefined",
                    place_phrase(thread_place(warp, barrier->first)).text);
    warp->block->open_barriers |= 1U << number;
    barrier->arrived[warp->number] |= path->mask;
    barrier->threads = op->in[1] ? barrier_operand(path, 1) : 0;
    ANNOUNCE(barrier_reached, warp, path->mask, barrier);
    if (op->in[2])
        barrier->votes +=
            __builtin_popcount(path->mask & lanes_where(row_of(path->frame->registers, op->in[2])));
    return !(op->form.flags & FLAG_ARRIVE);
}

/* Threads that have exited are not waited for, and a count of threads is one of whole warps. */
static bool barrier_is_complete(const struct block *block, const struct barrier *barrier)
{
    uint32_t come = 0, missing = 0;
    for (uint32_t i = 0; i < block->warp_count; i++) {
        bool lacks_lanes = block->warps[i].live & ~barrier->arrived[i];
        missing += lacks_lanes;
        come += barrier->arrived[i] && !lacks_lanes;
    }
    return barrier->threads ? come * WARP_LANES >= barrier->threads : !missing;
}

static uint32_t reduction(const struct block *block, const struct barrier *barrier, enum mode mode)
{
    if (mode == MODE_POPC)
        return barrier->votes;
    uint32_t voters = 0;
    for (uint32_t i = 0; i < block->warp_count; i++)
        voters += __builtin_popcount(barrier->arrived[i]);
    return truth(mode == MODE_AND ? barrier->votes == voters : barrier->votes > 0);
}

static void release_warp(struct warp *warp, unsigned number)
{
    for (uint32_t i = warp->path_count; i--;) {
        if (warp->paths[i].state != PATH_AT_BARRIER ||
            barrier_operand(&warp->paths[i], 0) != number)
            continue;
        struct path path = warp_take(warp, i);
        const struct instruction *op = path.at->last;
        if (op->out[0])
            row_broadcast(path.frame->registers, op->out[0], path.mask,
                          reduction(warp->block, &warp->block->barriers[number], op->form.mode));
        warp_park(warp, (struct path){path.at->next, path.frame, path.mask, PATH_READY});
    }
}

static bool release_barriers(struct block *block, bool only_counted)
{
    bool released = false;
    EACH_OF(number, block->open_barriers) {
        const struct barrier *barrier = &block->barriers[number];
        if ((only_counted && !barrier->threads) || !barrier_is_complete(block, barrier))
            continue;
        ANNOUNCE(barrier_opening, block, barrier);
        for (uint32_t i = 0; i < block->warp_count; i++)
            release_warp(&block->warps[i], number);
        barrier_reset(block, number);
        released = true;
    }
    return released;
}

enum progress block_run(struct block *block)
{
    enum progress most = PROGRESS_WAITING;
    bool alive = false, released = false;
    for (struct warp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
        if (!warp->live)
            continue;
        enum progress progress = warp_run(warp);
        most = progress > most ? progress : most;
        alive |= warp->live != 0;
        /* A barrier for part of the block must open before one warp too many comes to it. */
        released |= release_barriers(block, true);
    }
    if (!alive)
        return PROGRESS_DONE;
    if (release_barriers(block, false) || released)
        return PROGRESS_WORKING;
    if (most == PROGRESS_WAITING)
        block_report_deadlock(block);
    return most;
}
