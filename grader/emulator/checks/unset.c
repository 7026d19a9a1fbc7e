/* Marks in registers. */
#include "emulator/checks/unset.h"

#include "emulator/ops/ops.h"

/* A branch over more basic blocks than this is taken to matter. */
enum { MAX_DETOUR_BLOCKS = 256 };

static const mark ALL_SET[WARP_LANES];

static mark *row_marks(const struct warp *warp, operand row)
{
    return block_marks(warp->block)->warps[warp->number].rows[row / ROW_BYTES];
}

static bool is_followed(const struct warp *warp, operand row)
{
    return warp->is_traced && row & OPERAND_REGISTER && warp->running_frame == &warp->root;
}

const mark *register_marks(const struct warp *warp, operand row)
{
    return is_followed(warp, row) ? row_marks(warp, row) : ALL_SET;
}

void register_mark(struct warp *warp, operand row, unsigned lane, mark value)
{
    if (value && !warp->is_traced) {
        struct warp_marks *marks = &block_marks(warp->block)->warps[warp->number];
        size_t bytes = warp->root.function->register_bytes / ROW_BYTES * sizeof *marks->rows;
        marks->rows =
            marks->rows ? memset(marks->rows, 0, bytes) : pool_take(&warp->worker->pool, bytes);
        warp->is_traced = true;
    }
    if (is_followed(warp, row))
        row_marks(warp, row)[lane] = value;
}

static bool has_marks(const mark *marks)
{
    uint64_t words[WARP_LANES / 8];
    memcpy(words, marks, sizeof words);
    return words[0] | words[1] | words[2] | words[3];
}

static lanes marked_lanes(const struct warp *warp, operand row, lanes mask)
{
    const mark *marks = register_marks(warp, row);
    lanes found = 0;
    EACH_OF(lane, has_marks(marks) ? mask : 0)
        found |= marks[lane] ? lane_bit[lane] : 0;
    return found;
}

static void mark_outputs(struct warp *warp, const struct instruction *op, lanes mask,
                         const mark *results)
{
    for (int i = 0; i < MAX_OUTPUTS && op->out[i]; i++) {
        if (results == ALL_SET && !has_marks(register_marks(warp, op->out[i])))
            continue;
        EACH_OF(lane, mask)
            register_mark(warp, op->out[i], lane, results[lane]);
    }
}

/* How a result depends on marked inputs. */
enum flow { FLOW_ANY, FLOW_MOVE, FLOW_SELECT, FLOW_AND, FLOW_OR, FLOW_PRODUCT, FLOW_PARTS };

static enum flow find_flow(const struct instruction *op)
{
    if (op->run == op_pack || instruction_is(op, "prmt bfi lop3 shf"))
        return FLOW_PARTS;
    if (instruction_is(op, "mov ld st") || !op->in[1])
        return instruction_is(op, "mov ld st") ? FLOW_MOVE : FLOW_ANY;
    bool is_logic = instruction_is(op, "and or") || (op->form.outcomes && !op->compute);
    if (is_logic)
        return instruction_is(op, "and") || op->form.mode == MODE_AND ? FLOW_AND : FLOW_OR;
    return instruction_is(op, "selp")                                       ? FLOW_SELECT
           : instruction_is(op, "mul mad") && !type_is_float(op->form.type) ? FLOW_PRODUCT
                                                                            : FLOW_ANY;
}

static mark computed(mark value)
{
    return value ? value | MARK_COMPUTED : 0;
}

/* Marks are for whole values. Where only some bits of a result may be unset, it counts as set. */
static mark lane_result(const struct instruction *op, enum flow flow, const char *registers,
                        unsigned lane, const mark *in)
{
    mark first = in[0] ? in[0] : in[1], any = first;
    for (int i = 2; i < MAX_INPUTS; i++)
        any = any ? any : in[i];
    if (flow == FLOW_ANY || flow == FLOW_MOVE)
        return flow == FLOW_MOVE ? any : computed(any);
    if (flow == FLOW_SELECT)
        return in[2] ? computed(in[2]) : in[!cell_get(registers, op->in[2], lane)];
    if (in[0] && in[1])
        return flow == FLOW_PARTS ? first : computed(first);
    if (flow == FLOW_PARTS || !first)
        return flow == FLOW_PRODUCT ? computed(any) : 0;
    uint64_t known = cell_get(registers, op->in[in[0] ? 1 : 0], lane);
    bool is_truth = op->form.type == PRED || op->form.outcomes;
    bool passes = flow == FLOW_PRODUCT ? known != 0
                  : flow == FLOW_AND   ? is_truth && known
                                       : !is_truth || !known;
    return computed(passes ? first : in[2]);
}

static void stepping(struct warp *warp, const struct instruction *op, char *registers, lanes mask)
{
    const mark *inputs[MAX_INPUTS];
    bool is_marked = false;
    for (int i = 0; i < MAX_INPUTS; i++)
        is_marked |=
            (inputs[i] = register_marks(warp, op->in[i])) != ALL_SET && has_marks(inputs[i]);
    if (op->effect) {
        /* The outputs get their marks from memory. */
        EACH_OF(lane, is_marked ? marked_lanes(warp, op->in[0], mask) : 0)
            unset_report_use(warp, op, lane, inputs[0][lane], "computes an address from");
        if (op->effect == EFFECT_LOAD)
            mark_outputs(warp, op, mask, ALL_SET);
        return;
    }
    if (!is_marked || !op->out[0]) {
        mark_outputs(warp, op, mask, ALL_SET);
        return;
    }
    struct site *site = &sites[op->site];
    site->flow = site->flow ? site->flow : 1 + find_flow(op);
    mark results[WARP_LANES] = {0};
    EACH_OF(lane, mask) {
        mark in[MAX_INPUTS], any = 0;
        for (int i = 0; i < MAX_INPUTS; i++)
            any |= in[i] = inputs[i][lane];
        results[lane] = any ? lane_result(op, site->flow - 1, registers, lane, in) : 0;
    }
    mark_outputs(warp, op, mask, results);
}

static bool only_computes(const struct basic_block *block)
{
    for (const struct instruction *op = block->first; op < block->last; op++)
        if (op->effect > EFFECT_LOAD && op->form.space != SPACE_LOCAL)
            return false;
    return block->ending == END_JUMP || block->ending == END_BRANCH;
}

/* The basic blocks between a branch and where its ways join, by rank. */
struct detour {
    const struct basic_block *blocks[MAX_DETOUR_BLOCKS + 2];
    size_t count;
};

static void detour_add(struct detour *detour, size_t from, const struct basic_block *block)
{
    size_t at = from;
    while (at < detour->count && detour->blocks[at]->rank < block->rank)
        at++;
    if (at < detour->count && detour->blocks[at] == block)
        return;
    memmove(&detour->blocks[at + 1], &detour->blocks[at], (detour->count++ - at) * sizeof(void *));
    detour->blocks[at] = block;
}

/* False if either way stores, waits, leaves, or goes round a loop that the branch is in. */
static bool find_detour(const struct basic_block *branch, struct detour *detour)
{
    detour->count = 0;
    for (size_t done = 0; done < MAX_DETOUR_BLOCKS / 2; done++) {
        const struct basic_block *block = done ? detour->blocks[done - 1] : branch;
        const struct basic_block *successors[] = {block->next, block->taken};
        if (done && !only_computes(block))
            return false;
        for (size_t i = 0; i < 2 && successors[i]; i++) {
            if (successors[i]->rank <= branch->rank)
                return false;
            if (successors[i]->rank > block->rank)
                detour_add(detour, done, successors[i]);
        }
        if (detour->count <= done + 1) {
            detour->count = done;
            return true;
        }
    }
    return false;
}

/* A branch that only picks values is like a select: what it may change is marked, and goes on. */
static void branch(struct warp *warp, const struct basic_block *block, lanes marked)
{
    mark marks[WARP_LANES];
    memcpy(marks, register_marks(warp, block->last->in[0]), sizeof marks);
    struct detour detour;
    if (!find_detour(block, &detour)) {
        unsigned lane = __builtin_ctz(marked);
        unset_report_use(warp, block->last, lane, marks[lane], "branches on");
        return;
    }
    for (size_t i = 0; i < detour.count; i++)
        for (const struct instruction *op = detour.blocks[i]->first; op < detour.blocks[i]->last;
             op++)
            mark_outputs(warp, op, marked, marks);
}

static void end_block(struct warp *warp, const struct path *path)
{
    const struct instruction *op = path->at->last;
    lanes marked = path->at->ending == END_BRANCH ? marked_lanes(warp, op->in[0], path->mask) : 0;
    if (marked)
        branch(warp, path->at, marked);
    else if (path->at->ending == END_BARRIER)
        mark_outputs(warp, op, path->mask, ALL_SET);
}

static void meeting(const struct meeting_event *meeting)
{
    struct warp *warp = meeting->warp;
    const struct instruction *op = meeting->op;
    const lanes *members = row_of(meeting->frame->registers, op->in[MEMBERS]);
    lanes everywhere = meeting->present;
    EACH_LANE(i)
        everywhere &= members[i];
    if (meeting->frame != &warp->root || (!warp->is_traced && everywhere == ALL_LANES))
        return;
    /* Lanes that waited meet when any path may have run last. */
    struct frame *running = warp->running_frame;
    warp->running_frame = &warp->root;
    const mark *values = register_marks(warp, op->in[0]);
    mark results[WARP_LANES] = {0};
    if (op->run == op_shuffle) {
        _Alignas(64) uint32_t sources[WARP_LANES];
        shuffle_sources(op, meeting->frame->registers, sources);
        EACH_OF(lane, meeting->mask) {
            lanes source = lane_bit[sources[lane]];
            results[lane] = !(source & meeting->present & members[lane]) ? origin_of_shuffle(op)
                            : source & meeting->mask                     ? values[sources[lane]]
                                                                         : 0;
        }
    } else if (op->run == op_reduce && has_marks(values)) {
        lanes marked = marked_lanes(warp, op->in[0], meeting->mask);
        EACH_OF(lane, meeting->mask)
            if (marked & members[lane])
                results[lane] = computed(values[__builtin_ctz(marked & members[lane])]);
    }
    mark_outputs(warp, op, meeting->mask, has_marks(results) ? results : ALL_SET);
    EACH_OF(lane, op->out[1] && warp->is_traced ? meeting->mask : 0)
        register_mark(warp, op->out[1], lane, 0);
    warp->running_frame = running;
}

static void ran(struct warp *warp, const struct path *path)
{
    if (warp->is_traced)
        end_block(warp, path);
    if (path->at->ending == END_CALL)
        unset_call(warp, path);
}

const struct listener unset_listener = {"checks", .stepping = stepping, .ran = ran,
                                        .meeting = meeting};
