/* Barriers that some threads miss. One that has left the kernel is not waited for, and early exits
 * are common and harmless. The mistake is to go around a barrier, to the code behind it. That shows
 * as a branch over the barrier, or as an access behind it, by a thread that is gone when it opens.
 */
#include "emulator/checks/sites.h"

/* Since the last barrier. Lanes that go around one run after those that wait. */
struct trail {
    const struct instruction *access, *branch; /* the last, and the first to jump a barrier */
    lanes accessors, jumpers;
};

static struct trail *trails(struct block *block)
{
    return block_note(block, NOTE_BARRIERS, MAX_WARPS * sizeof(struct trail));
}

/* By rank, the basic blocks that `from` leads to without going round a loop, and itself. */
static const struct basic_block **
blocks_behind(const struct function *function, const struct basic_block *from, struct pool *scratch)
{
    const struct basic_block **found = pool_take(scratch, function->blocks.count * sizeof(void *));
    found[from->rank] = from;
    for (size_t rank = from->rank; rank < function->blocks.count; rank++) {
        const struct basic_block *block = found[rank];
        if (block && block->next && block->next->rank > rank)
            found[block->next->rank] = block->next;
        if (block && block->taken && block->taken->rank > rank)
            found[block->taken->rank] = block->taken;
    }
    return found;
}

static bool only_leaves(const struct basic_block *block)
{
    while (block->ending == END_JUMP && block->next->rank > block->rank)
        block = block->next;
    return block->ending == END_RETURN || block->ending == END_EXIT;
}

static void find_jumps(const struct function *function, const struct basic_block *barrier)
{
    struct pool scratch = {0};
    const struct basic_block **behind = blocks_behind(function, barrier, &scratch);
    for (size_t i = 0; i < function->blocks.count; i++) {
        const struct basic_block *block = &function->blocks.items[i];
        if (block->ending != END_BRANCH || block->rank >= barrier->rank)
            continue;
        bool is_taken = block->taken->rank > block->next->rank;
        const struct basic_block *far = is_taken ? block->taken : block->next;
        const struct basic_block *near = is_taken ? block->next : block->taken;
        struct site *site = &sites[block->last->site];
        if (!site->jumped && near->rank <= barrier->rank && far != barrier && behind[far->rank] &&
            !only_leaves(far))
            site->jumped = barrier->last;
    }
    pool_free(&scratch);
}

static void decoded(__attribute__((unused)) const struct kernel *kernel,
                    const struct function *function, __attribute__((unused)) uint32_t registers)
{
    for (size_t i = 0; i < function->blocks.count; i++)
        if (function->blocks.items[i].ending == END_BARRIER)
            find_jumps(function, &function->blocks.items[i]);
}

static void block_began(struct block *block)
{
    memset(trails(block), 0, block->warp_count * sizeof(struct trail));
}

static void accessing(const struct access_event *access)
{
    struct trail *trail = &trails(access->warp->block)[access->warp->number];
    if (access->space != SPACE_LOCAL) {
        trail->access = access->op;
        trail->accessors = access->mask;
    }
}

static void ran(struct warp *warp, const struct path *path)
{
    const struct basic_block *block = path->at;
    if (!sites[block->last->site].jumped)
        return;
    struct trail *trail = &trails(warp->block)[warp->number];
    lanes taking = lanes_where(row_of(path->frame->registers, block->last->in[0]));
    lanes jumpers = path->mask & (block->taken->rank > block->next->rank ? taking : ~taking);
    trail->branch = trail->jumpers ? trail->branch : block->last;
    trail->jumpers |= trail->branch == block->last ? jumpers : 0;
}

/* An access in the barrier's own loop may be the last before an exit from an earlier turn. The
 * compiler may merge the last store before an exit with one behind the barrier. */
static bool is_behind(const struct site *access, const struct site *barrier)
{
    if (access->function != barrier->function || access->op->is_merged)
        return false;
    struct pool scratch = {0};
    const struct basic_block **later = blocks_behind(access->function, access->block, &scratch);
    uint32_t rank = barrier->block->rank;
    bool found = access->block->rank > rank &&
                 blocks_behind(access->function, barrier->block, &scratch)[access->block->rank];
    for (size_t i = 0; i < access->function->blocks.count; i++)
        found &= !later[i] || !((later[i]->next && later[i]->next->rank <= rank) ||
                                (later[i]->taken && later[i]->taken->rank <= rank));
    pool_free(&scratch);
    return found;
}

static void accuse(struct warp *warp, lanes gone, const struct instruction *barrier,
                   const struct instruction *evidence, const char *words)
{
    struct finding finding = {RULE_BARRIER, thread_place(warp, barrier),
                              thread_place(warp, evidence),
                              .cure = "move the barrier out of the condition, and give loops "
                                      "around it the same number of turns in all threads"};
    if (finding_is_news(&finding))
        thread_warn(warp, __builtin_ctz(gone), &finding,
                    "skips this __syncthreads, at which others wait, %s %s; CUDA leaves that "
                    "undefined",
                    words, place_phrase(finding.other_place).text);
}

static void barrier_opening(struct block *block, const struct barrier *barrier)
{
    const struct trail *all = trails(block);
    /* Where all jumped it in one turn of a loop, some may have left before the next. */
    bool have_all_jumped = false;
    for (uint32_t i = 0; i < block->warp_count; i++)
        have_all_jumped |= all[i].jumpers & block->warps[i].live;
    for (uint32_t i = 0; i < block->warp_count && !barrier->threads; i++) {
        struct warp *warp = &block->warps[i];
        lanes gone = all[i].accessors & ~warp->live;
        struct site *access = gone ? &sites[all[i].access->site] : NULL;
        if (gone && access->weighed != barrier->first) {
            access->weighed = barrier->first;
            if (is_behind(access, &sites[barrier->first->site]))
                accuse(warp, gone, barrier->first, access->op, "and goes on to");
        }
        if (all[i].jumpers && !have_all_jumped &&
            sites[all[i].branch->site].jumped == barrier->first)
            accuse(warp, all[i].jumpers, barrier->first, all[i].branch, "by the condition at");
    }
    block_began(block);
}

const struct listener barriers_listener = {
    "checks",   .decoded = decoded,     .block_began = block_began,
    .ran = ran, .accessing = accessing, .barrier_opening = barrier_opening};
