/* Order through memory. A fence takes a view of its thread's past. A strong write after it leaves
 * that view at its address, and a strong read of the address learns it.
 *
 * Views are nodes of a graph that only grows, so that passing one on costs nothing, even through a
 * lock that every thread takes. They are searched only when two accesses might race. What one lane
 * has fenced or learnt counts for its whole warp. */
#include "emulator/checks/order.h"
#include "emulator/checks/sites.h"

enum { MAX_VIEWS = 1 << 21, MAX_SEARCH_STEPS = 1024, FIRST_CAPACITY = 256 };

#define NO_BLOCK UINT64_MAX

/* Some lanes' past, or nothing, together with up to two older views. */
struct view {
    const struct view *older[2];
    uint64_t block;
    uint32_t time; /* no access in it is as late */
    uint32_t block_met_at, warp_met_at, warp;
    lanes mask;
    uint32_t search; /* the last that came by */
};

/* Where a view has been left, for one block or for all. */
struct handover {
    uint64_t address, block;
    const struct view *view, *last_added;
};

static struct state {
    struct pool pool;
    struct view *spare;
    size_t view_count, flag_count, flag_capacity;
    struct handover *flags; /* a hash table */
    uint32_t searches;
} launch;

static const struct view *view_add(struct view view)
{
    enum { BATCH = 256 };
    if (launch.view_count == MAX_VIEWS)
        return launch.spare;
    bool is_used_up = launch.view_count++ % BATCH == 0;
    launch.spare = is_used_up ? pool_take(&launch.pool, BATCH * sizeof view) : launch.spare + 1;
    *launch.spare = view;
    return launch.spare;
}

static bool is_overwhelmed(void)
{
    return launch.view_count == MAX_VIEWS || launch.flag_count == MAX_VIEWS / 4;
}

const struct view *view_join(const struct view *a, const struct view *b)
{
    if (!a || (b && (a == b || b->older[0] == a || b->older[1] == a)))
        return b;
    if (!b || a->older[0] == b || a->older[1] == b)
        return a;
    return view_add((struct view){{a, b}, NO_BLOCK, .time = a->time > b->time ? a->time : b->time});
}

const struct view *view_of_lanes(const struct warp *warp, lanes mask)
{
    const struct warp_order *order = warp_order(warp);
    uint32_t met_at = order->met_at > order->part_met_at ? order->met_at : order->part_met_at;
    return view_add((struct view){{order->view},
                                  warp->block->number,
                                  time_tick(),
                                  block_order(warp->block)->met_at,
                                  met_at,
                                  warp->number,
                                  .mask = mask});
}

static bool node_holds(const struct view *view, struct stamp access, uint64_t block)
{
    if (!view || view->block != block)
        return false;
    bool is_own = view->mask & lane_bit[access.thread % WARP_LANES];
    return access.time < view->block_met_at ||
           (access.thread / WARP_LANES == view->warp &&
            access.time < (is_own ? view->time : view->warp_met_at));
}

bool view_holds(struct warp_order *order, struct stamp access, uint64_t block)
{
    const struct view **useful =
        &order->last_useful[(block + access.thread / WARP_LANES) % MAX_WARPS];
    if (is_overwhelmed() || node_holds(*useful, access, block))
        return true;
    const struct view *stack[MAX_SEARCH_STEPS + 2];
    size_t depth = 0, steps = 0;
    stack[depth++] = order->view;
    launch.searches++;
    while (depth) {
        struct view *view = (struct view *)stack[--depth];
        if (!view || view->time <= access.time || view->search == launch.searches)
            continue;
        if (++steps == MAX_SEARCH_STEPS)
            return true;
        if (node_holds(view, access, block)) {
            *useful = view;
            return true;
        }
        view->search = launch.searches;
        stack[depth++] = view->older[0];
        stack[depth++] = view->older[1];
    }
    return false;
}

/* The flag, or the empty place for it. */
static struct handover *flag_find(uint64_t address, uint64_t block)
{
    for (size_t i = (address ^ block << 20) * UINT64_C(0x9e3779b97f4a7c15) >> 40;; i++) {
        struct handover *flag = &launch.flags[i & (launch.flag_capacity - 1)];
        if (!flag->view || (flag->address == address && flag->block == block))
            return flag;
    }
}

static void flags_grow(void)
{
    const struct handover *old = launch.flags;
    size_t old_capacity = launch.flag_capacity;
    launch.flag_capacity = old_capacity ? 2 * old_capacity : FIRST_CAPACITY;
    launch.flags = pool_take(&launch.pool, launch.flag_capacity * sizeof *old);
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].view)
            *flag_find(old[i].address, old[i].block) = old[i];
}

static void leave(uint64_t address, uint64_t block, const struct view *view)
{
    if (!view || is_overwhelmed())
        return;
    if (2 * launch.flag_count >= launch.flag_capacity)
        flags_grow();
    struct handover *flag = flag_find(address, block);
    launch.flag_count += !flag->view;
    if (flag->last_added != view)
        *flag = (struct handover){address, block, view_join(flag->view, view), view};
}

static void learn(struct warp_order *order, uint64_t address, uint64_t block)
{
    const struct view *view = launch.flag_count ? flag_find(address, block)->view : NULL;
    if (!view || view == order->last_learnt)
        return;
    order->last_learnt = view;
    order->view = view_join(order->view, view);
}

static void fencing(struct warp *warp, const struct instruction *op, lanes mask)
{
    struct warp_order *order = warp_order(warp);
    const struct view *view = view_of_lanes(warp, mask);
    bool are_alike = order->fenced[SCOPE_BLOCK] == order->fenced[SCOPE_DEVICE];
    order->fenced[SCOPE_BLOCK] = view_join(order->fenced[SCOPE_BLOCK], view);
    if (!sites[op->site].is_block_scoped)
        order->fenced[SCOPE_DEVICE] =
            are_alike ? order->fenced[SCOPE_BLOCK] : view_join(order->fenced[SCOPE_DEVICE], view);
}

static void accessing(const struct access_event *access)
{
    const struct site *site = &sites[access->op->site];
    if (!(site->is_strong || site->is_volatile) || access->space == SPACE_LOCAL)
        return;
    struct warp_order *order = warp_order(access->warp);
    if (site->releases)
        fencing(access->warp, access->op, access->mask);
    bool learns = access->effect != EFFECT_STORE && !site->is_unused && launch.flag_count;
    bool leaves = access->effect != EFFECT_LOAD && order->fenced[SCOPE_BLOCK];
    uint64_t block = access->warp->block->number;
    EACH_OF(lane, learns || leaves ? access->mask : 0) {
        /* By the word, since a flag may be read together with what lies beside it. */
        uint64_t first =
            ((access->region ? access->region->start : 0) + access->offsets[lane]) & ~3;
        for (uint64_t address = first; address < first + access->bytes; address += 4) {
            if (learns)
                learn(order, address, block);
            if (learns && access->region)
                learn(order, address, NO_BLOCK);
            if (leaves && access->region)
                leave(address, NO_BLOCK, order->fenced[SCOPE_DEVICE]);
            if (leaves &&
                (!access->region || order->fenced[SCOPE_BLOCK] != order->fenced[SCOPE_DEVICE]))
                leave(address, block, order->fenced[SCOPE_BLOCK]);
        }
    }
}

static void signalled(struct warp *warp, lanes mask, uint32_t address)
{
    leave(address, warp->block->number, view_of_lanes(warp, mask));
}

static void awaited(struct warp *warp, __attribute__((unused)) lanes mask, uint32_t address)
{
    learn(warp_order(warp), address, warp->block->number);
}

static void launch_began(__attribute__((unused)) const struct launch *next)
{
    pool_free(&launch.pool);
    launch = (struct state){0};
}

const struct listener handover_listener = {
    "checks",           .launch_began = launch_began, .accessing = accessing,
    .fencing = fencing, .signalled = signalled,       .awaited = awaited};
