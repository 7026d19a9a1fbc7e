/* Statements that touch memory or addresses. */
#include "emulator/machine/access.h"
#include "emulator/ops/ops.h"
#include "emulator/ptx/decoder.h"

enum { MAX_ACCESS_BYTES = 16 };

static unsigned access_bytes(const struct form *form)
{
    return type_bits(form->type) / 8 * form->elements;
}

static struct address lower_address(struct decoder *d, size_t argument)
{
    struct address address = parse_address(d, argument);
    bool is_kernel = d->function->routine->is_kernel;
    /* Only a kernel's own parameters are a space apart: those of calls lie in the frame. */
    if (d->form.space == SPACE_PARAM && (address.symbol ? address.symbol->in_frame : !is_kernel))
        d->form.space = SPACE_LOCAL;
    require(d, d->form.type > PRED && access_bytes(&d->form) <= MAX_ACCESS_BYTES);
    return address;
}

struct instruction *emit_access(struct decoder *d, handler *run, struct address address)
{
    struct instruction *op = emit(d, run);
    op->in[0] = address.base;
    op->offset = address.offset;
    op->bytes = access_bytes(&d->form);
    op->effect = run == op_load     ? EFFECT_LOAD
                 : run == op_store  ? EFFECT_STORE
                 : run == op_atomic ? EFFECT_ATOMIC
                                    : EFFECT_NONE;
    return op;
}

void emit_poll(struct decoder *d, operand address, operand value)
{
    struct instruction *op = emit(d, op_poll);
    op->in[0] = address;
    op->in[1] = value;
}

static bool lower_argument_load(struct decoder *d, struct address address, const operand *out)
{
    struct kernel *kernel = d->linkage->kernel;
    if (d->form.space != SPACE_PARAM || !address.symbol ||
        address.symbol->variable.space != SPACE_PARAM || address.offset > MAX_PARAMETER_BYTES)
        return false;
    uint64_t offset = address.symbol->variable.address + address.offset;
    if (offset + access_bytes(&d->form) > kernel->parameter_bytes)
        return false;
    for (unsigned i = 0; i < d->form.elements; i++, offset += type_bits(d->form.type) / 8) {
        operand row = new_literal(d, d->form.type);
        *LIST_ADD(&kernel->pool, kernel->argument_rows) =
            (struct argument_row){row, offset, d->form.type};
        emit_move(d, out[i], row, d->form.type);
    }
    return true;
}

static void lower_load(struct decoder *d)
{
    operand out[MAX_OUTPUTS] = {0};
    require(d, d->argument_count == 2);
    parse_vector(d, 0, d->form.type, d->form.elements, parse_destination, out);
    struct address address = lower_address(d, 1);
    if (lower_argument_load(d, address, out))
        return;
    memcpy(emit_access(d, op_load, address)->out, out, sizeof out);
    if (d->form.flags & FLAG_VOLATILE)
        emit_poll(d, address.base, out[0]);
}

static void lower_store(struct decoder *d)
{
    operand values[MAX_INPUTS - 1] = {0};
    require(d, d->argument_count == 2);
    parse_vector(d, 1, d->form.type, d->form.elements, parse_source, values);
    struct address address = lower_address(d, 0);
    require(d, d->form.space != SPACE_PARAM);
    memcpy(emit_access(d, op_store, address)->in + 1, values, sizeof values);
}

static void lower_atomic(struct decoder *d)
{
    size_t at = text_is(d->name, "atom");
    enum type type = d->form.type;
    enum mode mode = d->form.mode;
    require(d, mode >= MODE_AND && mode <= MODE_EXCH && d->form.elements == 1 &&
                   type_bits(type) >= 16 && (!type_is_float(type) || mode == MODE_ADD) &&
                   d->argument_count == at + 2 + (mode == MODE_CAS));
    operand out = at ? destination(d, 0, type) : new_register(d, type);
    operand b = source(d, at + 1, type), c = mode == MODE_CAS ? source(d, at + 2, type) : b;
    struct address address = lower_address(d, at);
    struct instruction *op = emit_access(d, op_atomic, address);
    op->out[0] = out;
    op->in[1] = b;
    op->in[2] = c;
    if (at)
        emit_poll(d, address.base, out);
}

static void lower_address_conversion(struct decoder *d)
{
    uint64_t window = generic_window(d->form.space);
    require(d, d->form.type == U64 && d->argument_count == 2);
    operand from = source(d, 1, U64);
    emit_vector(d, d->form.flags & FLAG_TO ? "sub.s64" : "add.s64", destination(d, 0, U64), from,
                literal(d, U64, window), 0);
}

static void lower_space_test(struct decoder *d)
{
    /* Constants lie among the globals here, so that question has no true answer. */
    require(d, d->form.space != SPACE_CONST && d->argument_count == 2);
    operand window =
        emit_vector(d, "and.b64", 0, source(d, 1, U64), literal(d, U64, -WINDOW_SPACING), 0);
    emit_vector(d, "setp.eq.s64", destination(d, 0, PRED), window,
                literal(d, U64, generic_window(d->form.space) & -WINDOW_SPACING), 0);
}

bool lower_memory(struct decoder *d)
{
    if (text_among(d->name, "ld ldu"))
        lower_load(d);
    else if (text_is(d->name, "st"))
        lower_store(d);
    else if (text_among(d->name, "atom red"))
        lower_atomic(d);
    else if (text_is(d->name, "cvta"))
        lower_address_conversion(d);
    else if (text_is(d->name, "isspacep"))
        lower_space_test(d);
    else if (text_among(d->name, "membar fence"))
        emit(d, op_fence)->effect = EFFECT_FENCE;
    else if (text_is(d->name, "nanosleep"))
        emit(d, op_fence);
    else
        return text_among(d->name, "prefetch prefetchu");
    return true;
}
