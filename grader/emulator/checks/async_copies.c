/* cp.async writes at some time between its start and the wait that completes it. The race check
 * hears of it at both ends, and this finds reads that come before the second. */
#include "emulator/checks/sites.h"
#include "emulator/ops/async.h"

enum { WORD_BYTES = 4, MAX_COPIES = 4096 };

struct copy {
    const struct instruction *op;
    struct warp *warp;
    lanes mask; /* those whose part is still on its way */
    uint32_t offsets[WARP_LANES];
    uint32_t groups[WARP_LANES];   /* how many the lane had committed before */
    uint32_t barriers[WARP_LANES]; /* the address of the one that it is left to, or 0 */
};

struct block_copies {
    LIST(struct copy) copies;
    uint32_t *sites; /* for each word of shared memory, of the copy that is on its way there */
    uint32_t committed[MAX_WARPS][WARP_LANES];
};

static struct block_copies *noted(const struct block *block)
{
    return block->notes[NOTE_ASYNC_COPIES];
}

static void mark_words(uint32_t *words, uint32_t offset, unsigned bytes, uint32_t site)
{
    for (uint32_t at = offset; at < offset + bytes; at += WORD_BYTES)
        words[at / WORD_BYTES] = site;
}

static void begin(const struct access_event *access)
{
    struct worker *worker = access->warp->worker;
    struct block_copies *own = block_note(access->warp->block, NOTE_ASYNC_COPIES, sizeof *own);
    if (own->copies.count == MAX_COPIES)
        return;
    if (!own->sites)
        own->sites = pool_take(&worker->pool, worker->launch->shared_bytes + WORD_BYTES);
    struct copy *copy = LIST_ADD(&worker->pool, own->copies);
    *copy = (struct copy){.op = access->op, .warp = access->warp, .mask = access->mask};
    memcpy(copy->offsets, access->offsets, sizeof copy->offsets);
    memcpy(copy->groups, own->committed[access->warp->number], sizeof copy->groups);
    EACH_OF(lane, access->mask)
        mark_words(own->sites, access->offsets[lane], access->bytes, access->op->site);
}

static void accuse(const struct access_event *access, unsigned lane, const struct site *copy)
{
    const struct site *read = &sites[access->op->site];
    struct finding finding = {
        RULE_RACE, site_place(read), site_place(copy),
        .cure = "before reading, wait for the copy (check how many groups the wait leaves pending) "
                "and then call __syncthreads(); call it again before a stage is refilled"};
    if (finding_is_news(&finding))
        thread_warn(access->warp, lane, &finding,
                    "reads %s, which the asynchronous copy at %s may not have written yet, so they "
                    "race",
                    site_shared_phrase(read).text, place_phrase(finding.other_place).text);
}

static void accessing(const struct access_event *access)
{
    const struct block_copies *own = noted(access->warp->block);
    if (access->space != SPACE_SHARED)
        return;
    if (access->op->run == op_copy_async) {
        begin(access);
        return;
    }
    EACH_OF(lane, own && own->copies.count && access->effect != EFFECT_STORE ? access->mask : 0) {
        uint32_t site = own->sites[access->offsets[lane] / WORD_BYTES];
        if (site) {
            accuse(access, lane, &sites[site]);
            return;
        }
    }
}

static void complete(struct block_copies *own, struct copy *copy, lanes mask)
{
    EACH_OF(lane, mask)
        mark_words(own->sites, copy->offsets[lane], copy->op->bytes, 0);
    copy->mask &= ~mask;
}

static void drop_completed(struct block_copies *own)
{
    for (size_t i = own->copies.count; i--;)
        if (!own->copies.items[i].mask)
            own->copies.items[i] = own->copies.items[--own->copies.count];
}

/* Other threads may read it only after a barrier that follows the wait. */
static void write_again(const struct copy *copy, lanes mask)
{
    struct access_event access = {.warp = copy->warp,
                                  .op = copy->op,
                                  .mask = mask,
                                  .effect = EFFECT_STORE,
                                  .space = SPACE_SHARED,
                                  .bytes = copy->op->bytes,
                                  .host = copy->warp->block->shared + RESERVED_SHARED_BYTES};
    memcpy(access.offsets, copy->offsets, sizeof access.offsets);
    access.first = UINT32_MAX;
    EACH_OF(lane, mask) {
        uint32_t first = copy->offsets[lane], end = first + access.bytes;
        access.first = first < access.first ? first : access.first;
        access.end = end > access.end ? end : access.end;
    }
    races_listener.accessing(&access);
}

static void async_stepping(struct warp *warp, lanes mask, enum async_step step, uint32_t number)
{
    struct block_copies *own = noted(warp->block);
    if (!own)
        return;
    uint32_t *committed = own->committed[warp->number];
    if (step == ASYNC_COMMIT) {
        EACH_OF(lane, mask)
            committed[lane]++;
        return;
    }
    for (size_t i = 0; i < own->copies.count; i++) {
        struct copy *copy = &own->copies.items[i];
        lanes done = 0;
        EACH_OF(lane, copy->warp == warp ? copy->mask & mask : 0) {
            if (step == ASYNC_DELEGATE && !copy->barriers[lane])
                copy->barriers[lane] = number;
            if (step == ASYNC_WAIT && committed[lane] - copy->groups[lane] > number)
                done |= lane_bit[lane];
        }
        if (done)
            write_again(copy, done);
        complete(own, copy, done);
    }
    drop_completed(own);
}

static void awaited(struct warp *warp, __attribute__((unused)) lanes mask, uint32_t address)
{
    struct block_copies *own = noted(warp->block);
    for (size_t i = 0; own && address && i < own->copies.count; i++) {
        struct copy *copy = &own->copies.items[i];
        lanes done = 0;
        EACH_LANE(lane)
            done |= copy->barriers[lane] == address ? lane_bit[lane] : 0;
        complete(own, copy, done & copy->mask);
    }
    if (own)
        drop_completed(own);
}

static void block_began(struct block *block)
{
    struct block_copies *own = noted(block);
    for (; own && own->copies.count; own->copies.count--)
        complete(own, &own->copies.items[own->copies.count - 1],
                 own->copies.items[own->copies.count - 1].mask);
}

const struct listener async_copies_listener = {"checks", .block_began = block_began,
                                               .accessing = accessing, .awaited = awaited,
                                               .async_stepping = async_stepping};
