/* Barriers that some threads miss. One that has left the kernel is not waited for, and early exits
 * are common and harmless. The mistake is to go around a barrier, to the code behind it. */
#include "emulator/checks/sites.h"

/* A warp's last access since the last barrier. Lanes that go around one run after those that wait.
 */
struct last_access {
    const struct instruction *op;
    lanes mask;
};

static struct last_access *last_accesses(struct block *block)
{
    return block_note(block, NOTE_BARRIERS, MAX_WARPS * sizeof(struct last_access));
}

static void block_began(struct block *block)
{
    memset(last_accesses(block), 0, block->warp_count * sizeof(struct last_access));
}

static void accessing(const struct access_event *access)
{
    if (access->space != SPACE_LOCAL)
        last_accesses(access->warp->block)[access->warp->number] =
            (struct last_access){access->op, access->mask};
}

/* Without going round a loop again. */
static bool leads_to(const struct site *from, const struct site *to)
{
    if (from->function != to->function)
        return false;
    struct pool scratch = {0};
    size_t count = from->function->blocks.count;
    const struct basic_block **by_rank = pool_take(&scratch, count * sizeof(void *));
    by_rank[from->block->rank] = from->block;
    for (size_t rank = from->block->rank; rank < to->block->rank; rank++) {
        const struct basic_block *block = by_rank[rank];
        if (block && block->next)
            by_rank[block->next->rank] = block->next;
        if (block && block->taken)
            by_rank[block->taken->rank] = block->taken;
    }
    bool found = to->block->rank > from->block->rank && by_rank[to->block->rank];
    pool_free(&scratch);
    return found;
}

static void weigh(struct warp *warp, unsigned lane, struct site *access, const struct site *barrier)
{
    /* The compiler may merge the last store before an early exit with one behind the barrier. */
    if (access->op->is_merged || !leads_to(barrier, access)) {
        access->not_skipped = barrier->op;
        return;
    }
    struct finding finding = {RULE_BARRIER, site_place(barrier), site_place(access),
                              .cure = "move the barrier out of the condition, and give loops "
                                      "around it the same number of turns in all threads"};
    thread_warn(warp, lane, &finding,
                "skips this __syncthreads, at which others wait, and goes on to %s; CUDA leaves "
                "that undefined",
                place_phrase(finding.other_place).text);
    access->not_skipped = barrier->op;
}

static void barrier_opening(struct block *block, const struct barrier *barrier)
{
    struct last_access *last = last_accesses(block);
    for (uint32_t i = 0; i < block->warp_count && !barrier->threads; i++) {
        lanes gone = last[i].mask & ~block->warps[i].live;
        if (gone && sites[last[i].op->site].not_skipped != barrier->first)
            weigh(&block->warps[i], __builtin_ctz(gone), &sites[last[i].op->site],
                  &sites[barrier->first->site]);
        last[i].mask = 0;
    }
}

const struct listener barriers_listener = {"checks", .block_began = block_began,
                                           .accessing = accessing,
                                           .barrier_opening = barrier_opening};
