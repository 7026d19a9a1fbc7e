#include "emulator/checks/counters.h"

#include "emulator/checks/traffic.h"
#include "emulator/ops/lanes.h"

/* As many sectors as a multiprocessor's cache holds. */
enum { TABLE_BITS = 12 };

static struct counters counters;

/* Within the launch that is running. */
static struct {
    struct launch_series *series;
    uint64_t launch, block; /* serial numbers, by which the tables' old entries are known */
    uint32_t split_by[MAX_WARPS][WARP_LANES]; /* the site of each lane's last diverging branch */
    uint64_t longest_queue;
    uint32_t queue_site;
} now;

static bool call_has_copied;

/* Where the harness's own allocations start, until it has read them back. */
static LIST(uint64_t) adoptions;

static struct site *site_of(const struct instruction *op)
{
    return &counters.sites.items[op->site];
}

static unsigned table_slot(uint64_t key)
{
    return key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - TABLE_BITS);
}

static void decoded(const struct kernel *kernel, const struct function *function,
                    __attribute__((unused)) uint32_t register_count)
{
    const char *statement = NULL;
    for (size_t i = 0; i < function->blocks.count; i++) {
        const struct basic_block *block = &function->blocks.items[i];
        while (counters.sites.count <= block->last->site)
            *LIST_ADD(&counters.pool, counters.sites) = (struct site){0};
        for (const struct instruction *op = block->first; op <= block->last; op++) {
            *site_of(op) = (struct site){op, kernel, block->last->site,
                                         .is_instruction = op->mnemonic.start != statement};
            statement = op->mnemonic.start;
        }
        site_of(block->last)->is_call = block->ending == END_CALL;
    }
}

static struct counted_kernel *kernel_of(const struct launch *launch)
{
    for (size_t i = 0; i < counters.kernels.count; i++)
        if (counters.kernels.items[i].kernel == launch->kernel)
            return &counters.kernels.items[i];
    struct counted_kernel *kernel = LIST_ADD(&counters.pool, counters.kernels);
    *kernel = (struct counted_kernel){launch->kernel, .name = launch->name};
    return kernel;
}

static void launch_began(const struct launch *launch)
{
    struct counted_kernel *kernel = kernel_of(launch);
    struct launch_series shape = {0, extent_volume(launch->grid), extent_volume(launch->block),
                                  launch->shared_bytes, 0};
    now.series = kernel->series.count ? &kernel->series.items[kernel->series.count - 1] : NULL;
    if (!now.series || now.series->blocks != shape.blocks || now.series->threads != shape.threads ||
        now.series->shared_bytes != shape.shared_bytes)
        *(now.series = LIST_ADD(&counters.pool, kernel->series)) = shape;
    now.series->launches++;
    now.launch++;
    now.longest_queue = 0;
}

static void launch_ended(__attribute__((unused)) const struct launch *launch)
{
    if (now.longest_queue > 1)
        counters.sites.items[now.queue_site].counts.atomic_queue += now.longest_queue;
}

static void block_began(__attribute__((unused)) struct block *block)
{
    now.block++;
}

static void ran(struct warp *warp, const struct path *path)
{
    const struct basic_block *block = path->at;
    struct site *site = site_of(block->last);
    uint32_t *split_by = now.split_by[warp->number];
    site->runs++;
    site->run_lanes += __builtin_popcount(path->mask);
    now.series->instructions += block->weight;
    lanes idle = warp->present & ~path->mask;
    if (idle)
        counters.sites.items[split_by[__builtin_ctz(idle)]].counts.idled_lanes +=
            (uint64_t)block->weight * __builtin_popcount(idle);
    if (block->ending != END_BRANCH)
        return;
    lanes taking = path->mask & lanes_where(row_of(path->frame->registers, block->last->in[0]));
    if (!taking || taking == path->mask)
        return;
    site->counts.splits++;
    EACH_OF(lane, path->mask)
        split_by[lane] = block->last->site;
}

/* Whether the block has done the same to the sector so lately that a cache would still hold it. */
static bool is_repeat(uint64_t sector, bool is_store)
{
    static struct {
        uint64_t key, block;
    } recent[1 << TABLE_BITS];
    uint64_t key = sector * 2 + is_store;
    unsigned slot = table_slot(key);
    bool is_held = recent[slot].key == key && recent[slot].block == now.block;
    recent[slot].key = key;
    recent[slot].block = now.block;
    return is_held;
}

static void count_global(const struct access_event *access, struct site_counts *counts)
{
    struct traffic traffic;
    traffic_measure(access, &traffic);
    bool is_store = access->effect == EFFECT_STORE;
    uint64_t *repeats = is_store ? &counts->sectors_rewritten : &counts->sectors_reread;
    counts->sectors_used += traffic.needed_sectors;
    counts->sectors_fetched += traffic.sector_count;
    for (unsigned i = 0; i < traffic.sector_count; i++)
        *repeats += is_repeat(traffic.sectors[i], is_store);
}

/* Updates of one address queue up, from whatever block they come. Addresses that share a slot wear
 * each other's counts down, so a queue is never overstated, and a long one survives. */
static void join_queue(uint64_t address, uint32_t site)
{
    static struct queue {
        uint64_t address, launch, length;
    } queues[1 << TABLE_BITS];
    struct queue *queue = &queues[table_slot(address)];
    if (queue->launch != now.launch || !queue->length)
        *queue = (struct queue){address, now.launch, 0};
    if (queue->address != address) {
        queue->length--;
    } else if (++queue->length > now.longest_queue) {
        now.longest_queue = queue->length;
        now.queue_site = site;
    }
}

static void count_atomic(const struct access_event *access, struct site_counts *counts)
{
    struct traffic traffic;
    traffic_measure(access, &traffic);
    counts->atomic_waits += traffic.most_alike - 1;
    counts->atomic_turns += traffic.most_alike - 1;
    if (access->space == SPACE_SHARED) {
        counts->atomic_turns += traffic_bank_turns(access).taken;
        return;
    }
    counts->atomic_turns += traffic.sector_count;
    /* ptxas has a warp combine its updates of one integer, where it can see that they are that. */
    bool is_combined = traffic.most_alike == (unsigned)__builtin_popcount(access->mask) &&
                       !type_is_float(access->op->form.type);
    EACH_OF(lane, is_combined ? access->mask & -access->mask : access->mask)
        join_queue(access->region->start + access->offsets[lane], access->op->site);
}

/* The arguments and results of calls lie in local memory here, but are no array of the student's.
 */
static bool serves_call(const struct instruction *op)
{
    return counters.sites.items[site_of(op)->ending].is_call ||
           memmem(op->mnemonic.start, op->mnemonic.length, ".param", strlen(".param"));
}

static void accessing(const struct access_event *access)
{
    struct site_counts *counts = &site_of(access->op)->counts;
    if (access->space == SPACE_LOCAL) {
        counts->local_words += serves_call(access->op) ? 0 : (access->bytes + 3) / 4;
    } else if (access->effect == EFFECT_ATOMIC) {
        count_atomic(access, counts);
    } else if (access->space == SPACE_SHARED) {
        struct bank_turns turns = traffic_bank_turns(access);
        counts->bank_turns += turns.taken;
        counts->bank_conflicts += turns.taken - turns.needed;
    } else if (access->space == SPACE_GLOBAL) {
        count_global(access, counts);
    }
}

static bool is_on_card(const struct region *region)
{
    return region && region->kind < REGION_PINNED;
}

static void call_began(void)
{
    call_has_copied = false;
}

/* The harness fills such an allocation just before, and reads it back whole after the call. Neither
 * copy is the student's. */
static void adopted(const struct region *region, __attribute__((unused)) bool is_written)
{
    counters.up.copies--;
    counters.up.bytes -= region->bytes;
    *LIST_ADD(&counters.pool, adoptions) = region->start;
}

static bool reads_adoption_back(const struct copy_event *copy)
{
    const struct region *region = copy->from.region;
    for (size_t i = 0; region && copy->bytes == region->bytes && i < adoptions.count; i++)
        if (adoptions.items[i] == region->start) {
            adoptions.items[i] = 0;
            return true;
        }
    return false;
}

/* A copy of several rows is announced row by row. */
static void copying(const struct copy_event *copy)
{
    if (copy->library_call || !copy->from.host ||
        is_on_card(copy->to.region) == is_on_card(copy->from.region) || reads_adoption_back(copy))
        return;
    struct transfers *way = is_on_card(copy->to.region) ? &counters.up : &counters.down;
    way->copies += !call_has_copied;
    way->bytes += copy->bytes;
    call_has_copied = true;
}

static void allocated(const struct region *region)
{
    counters.allocated_bytes += is_on_card(region) ? region->bytes : 0;
}

static void finished(void)
{
    counters_write(&counters);
}

const struct listener counters_listener = {
    .name = "counters",
    .decoded = decoded,
    .call_began = call_began,
    .allocated = allocated,
    .adopted = adopted,
    .copying = copying,
    .finished = finished,
    .launch_began = launch_began,
    .launch_ended = launch_ended,
    .block_began = block_began,
    .ran = ran,
    .accessing = accessing,
};
