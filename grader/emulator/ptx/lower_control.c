/* Statements that steer threads or make them wait for each other. */
#include "emulator/ops/ops.h"
#include "emulator/ptx/decoder.h"

/* The last argument names the lanes that take part. */
static void emit_meeting(struct decoder *d, handler *run, const operand out[2], enum type input,
                         size_t input_count)
{
    operand in[MAX_INPUTS] = {0};
    size_t first = out[0] ? 1 : 0;
    require(d, d->argument_count == first + input_count + 1);
    for (size_t i = 0; i < input_count; i++)
        in[i] = source(d, first + i, input);
    in[MEMBERS] = source(d, first + input_count, B32);
    struct instruction *op = emit_ending(d, END_MEET);
    op->run = run;
    memcpy(op->in, in, sizeof in);
    memcpy(op->out, out, 2 * sizeof *out);
}

static void lower_collective(struct decoder *d)
{
    enum mode mode = d->form.mode;
    operand out[2];
    parse_destination_pair(d, B32, out);
    if (text_is(d->name, "shfl")) {
        require(d, mode >= MODE_UP && mode <= MODE_IDX);
        emit_meeting(d, op_shuffle, out, B32, 3);
    } else if (text_is(d->name, "vote")) {
        require(d, mode >= MODE_ALL && mode <= MODE_BALLOT);
        emit_meeting(d, op_vote, out, PRED, 1);
    } else if (text_is(d->name, "match")) {
        require(d, mode == MODE_ALL || mode == MODE_ANY);
        emit_meeting(d, op_match, out, d->form.type, 1);
    } else {
        require(d, mode >= MODE_AND && mode <= MODE_MAX && !type_is_float(d->form.type));
        emit_meeting(d, op_reduce, out, B32, 1);
    }
}

static void lower_barrier(struct decoder *d)
{
    if (d->form.flags & FLAG_WARP) {
        emit_meeting(d, op_nothing, (operand[2]){0}, B32, 0);
        return;
    }
    size_t reduces = !!(d->form.flags & FLAG_RED);
    bool counted = d->argument_count == 2 + 2 * reduces;
    require(d, counted || d->argument_count == 1 + 2 * reduces);
    operand out = reduces ? destination(d, 0, B32) : 0;
    operand number = source(d, reduces, U32);
    operand threads = counted ? source(d, reduces + 1, U32) : 0;
    operand vote = reduces ? source(d, 2 + counted, PRED) : 0;
    struct instruction *op = emit_ending(d, END_BARRIER);
    op->out[0] = out;
    op->in[0] = number;
    op->in[1] = threads;
    op->in[2] = vote;
}

static void add_slots(struct decoder *d, struct lexer at, slot_list *slots)
{
    require(d, lexer_accept(&at, "("));
    while (!d->failed && !lexer_accept(&at, ")")) {
        const struct symbol *symbol = find_symbol(d, lexer_take(&at));
        if (require(d, symbol && symbol->in_frame))
            *LIST_ADD(&d->linkage->kernel->pool, *slots) =
                (struct slot){symbol->variable.address, symbol->variable.bytes};
        lexer_accept(&at, ",");
    }
}

/* A pointer may come from memory, and so lead to any function of the module. */
static void want_all_functions(struct kernel *kernel)
{
    for (size_t i = 0; i < kernel->module->routines.count; i++)
        if (!kernel->module->routines.items[i].is_kernel)
            kernel->functions[i].routine = &kernel->module->routines.items[i];
}

static void lower_call(struct decoder *d)
{
    slot_list slots = {0};
    size_t callee = d->argument_count && text_is(d->arguments[0].token, "(");
    if (callee)
        add_slots(d, d->arguments[0], &slots);
    else
        *LIST_ADD(&d->linkage->kernel->pool, slots) = (struct slot){0};
    require(d, slots.count == 1);
    if (callee + 1 < d->argument_count && text_is(d->arguments[callee + 1].token, "("))
        add_slots(d, d->arguments[callee + 1], &slots);
    operand address = source(d, callee, U64);
    if (address & OPERAND_REGISTER)
        want_all_functions(d->linkage->kernel);
    emit_ending(d, END_CALL)->in[0] = address;
    d->function->blocks.items[d->function->blocks.count - 1].call = slots;
}

static void lower_indexed_branch(struct decoder *d)
{
    const struct label *table = NULL;
    for (size_t i = 0; d->argument_count == 2 && i < d->tables.count; i++)
        if (text_equal(d->tables.items[i].name, d->arguments[1].token))
            table = &d->tables.items[i];
    if (!require(d, table))
        return;
    operand index = source(d, 0, U32);
    struct lexer at = table->targets;
    uint32_t position = 0;
    do {
        operand chosen = emit_vector(d, "setp.eq.s32", 0, index, literal(d, U32, position++), 0);
        emit_jump(d, chosen, lexer_take(&at));
    } while (lexer_accept(&at, ","));
    emit(d, op_trap);
}

static void lower_active_mask(struct decoder *d)
{
    operand out = destination(d, 0, B32);
    emit(d, op_active_mask)->out[0] = out;
}

bool lower_control(struct decoder *d)
{
    if (text_among(d->name, "shfl vote match redux"))
        lower_collective(d);
    else if (text_among(d->name, "bar barrier"))
        lower_barrier(d);
    else if (text_is(d->name, "call"))
        lower_call(d);
    else if (text_is(d->name, "brx"))
        lower_indexed_branch(d);
    else if (text_is(d->name, "ret"))
        emit_ending(d, END_RETURN);
    else if (text_is(d->name, "exit"))
        emit_ending(d, END_EXIT);
    else if (text_is(d->name, "trap"))
        emit(d, op_trap);
    else if (text_is(d->name, "activemask"))
        lower_active_mask(d);
    else
        return false;
    return true;
}
