/* Statements that compute a value from values. */
#include "emulator/ops/ops.h"
#include "emulator/ptx/decoder.h"

static enum type type_of_letter(const struct form *form, char letter)
{
    switch (letter) {
    case 's':
        return form->second_type;
    case 'u':
        return U32;
    case 'p':
        return PRED;
    case 'w':
        return form->flags & FLAG_WIDE ? form->type + 1 : form->type;
    default:
        return form->type;
    }
}

static struct instruction *emit_operation(struct decoder *d, const struct operation *operation,
                                          operand out, size_t input_count)
{
    operand in[MAX_INPUTS] = {0};
    enum type types[MAX_INPUTS] = {0};
    for (size_t i = 0; i < input_count; i++) {
        types[i] = type_of_letter(&d->form, operation->signature[i + 1]);
        in[i] = source(d, i + 1, types[i]);
    }
    handler *vector = vector_shortcut(d->mnemonic);
    struct instruction *op = emit(d, vector ? vector : op_scalar);
    memcpy(op->in, in, sizeof in);
    memcpy(op->in_type, types, sizeof types);
    op->out[0] = out;
    op->compute = operation->compute;
    bool rounds_itself = vector && vector == vector_handler(d->mnemonic);
    if (d->form.flags & (FLAG_RZ | FLAG_RM | FLAG_RP) && !rounds_itself) {
        op->rounded = op->run;
        op->run = op_rounded;
    }
    return op;
}

static const struct operation *find_operation(struct text name, const struct form *form)
{
    const struct operation *const tables[] = {integer_operations, bit_operations, real_operations,
                                              conversions, NULL};
    for (size_t i = 0; tables[i]; i++)
        for (const struct operation *entry = tables[i]; entry->name; entry++)
            if (entry->types & TYPE_SET(form->type) && !(form->flags & ~entry->flags) &&
                text_is(name, entry->name))
                return entry;
    return NULL;
}

/* The sum and the carry out are two instructions over the same inputs. */
static void add_carries(struct decoder *d, struct instruction *op, size_t input_count)
{
    if (text_among(d->name, "addc subc madc")) {
        op->in[input_count] = d->carry;
        op->in_type[input_count] = U32;
    }
    if (!(d->form.flags & FLAG_CC))
        return;
    struct instruction sum = *op;
    operand carry = op->out[0] = new_register(d, U32);
    sum.form.flags &= ~FLAG_CC;
    *emit(d, NULL) = sum;
    emit_move(d, d->carry, carry, U32);
}

static void lower_plain(struct decoder *d, const struct operation *operation)
{
    size_t input_count = strlen(operation->signature) - 1;
    require(d, d->argument_count == input_count + 1);
    require(d, !strchr(operation->signature, 's') == !d->form.second_type);
    require(d, !(d->form.flags & FLAG_WIDE) || type_bits(d->form.type) < 64);
    operand out = destination(d, 0, type_of_letter(&d->form, *operation->signature));
    add_carries(d, emit_operation(d, operation, out, input_count), input_count);
}

/* Applies the ".and", ".or" or ".xor" of a comparison, with its fourth operand. */
static void combine(struct decoder *d, operand out, operand outcome, operand other)
{
    enum mode mode = d->form.mode;
    const char *mnemonic = mode == MODE_AND   ? "and.pred"
                           : mode == MODE_OR  ? "or.pred"
                           : mode == MODE_XOR ? "xor.pred"
                                              : "mov.pred";
    emit_vector(d, mnemonic, out, outcome, other, 0);
}

static operand emit_comparison(struct decoder *d, operand out, bool upper_half)
{
    /* Here these two are "lower" and "higher", for unsigned numbers. */
    d->form.outcomes |= (d->form.flags & FLAG_LO ? LESS : 0);
    d->form.outcomes |= (d->form.flags & FLAG_HI ? GREATER : 0);
    require(d, d->form.outcomes && d->argument_count == (d->form.mode ? 4 : 3));
    struct instruction *op = emit_operation(d, &comparison, out ? out : new_register(d, PRED), 2);
    op->form.flags = (op->form.flags & FLAG_FTZ) | (upper_half ? FLAG_HI : 0);
    return op->out[0];
}

static void lower_setp(struct decoder *d)
{
    operand out[2];
    parse_destination_pair(d, PRED, out);
    if (!out[1] && !d->form.mode) {
        emit_comparison(d, out[0], false);
        return;
    }
    operand other = d->form.mode ? emit_vector(d, "mov.pred", 0, source(d, 3, PRED), 0, 0) : 0;
    operand first = emit_comparison(d, 0, false);
    operand second = type_is_pair(d->form.type) ? emit_comparison(d, 0, true)
                                                : emit_vector(d, "not.pred", 0, first, 0, 0);
    combine(d, out[0], first, other);
    if (out[1])
        combine(d, out[1], second, other);
}

static operand emit_set_part(struct decoder *d, uint32_t truth, bool upper_half)
{
    operand holds = emit_comparison(d, 0, upper_half);
    combine(d, holds, holds, d->form.mode ? source(d, 3, PRED) : 0);
    return emit_vector(d, "and.b32", 0, holds, literal(d, U32, truth), 0);
}

static void lower_set(struct decoder *d)
{
    enum type result = d->form.type;
    uint32_t truth = result == F32                        ? 0x3f800000
                     : result == F16 || result == F16X2   ? 0x3c003c00
                     : result == BF16 || result == BF16X2 ? 0x3f803f80
                                                          : UINT32_MAX;
    require(d, d->form.second_type && type_bits(result) <= 32);
    /* PTX promises 1.0 here, and an H200 under CUDA 13 gives the integer 1. */
    require(d, result != F32 || !type_is_signed(d->form.second_type));
    d->form.type = d->form.second_type;
    bool pair = type_is_pair(d->form.type);
    operand low = emit_set_part(d, pair ? truth & 0xffff : truth, false);
    operand high = pair ? emit_set_part(d, truth & 0xffff0000, true) : low;
    emit_vector(d, "or.b32", destination(d, 0, B32), low, high, 0);
}

static size_t count_elements(struct lexer at)
{
    size_t count = 1;
    while (at.token.length && !text_among(at.token, "} ;"))
        count += text_is(lexer_take(&at), ",");
    return count;
}

/* "mov.b64 d, {a, b}" and "mov.b64 {a, b}, d". */
static void lower_packing(struct decoder *d, bool unpacks)
{
    size_t count = count_elements(d->arguments[!unpacks]), bits = type_bits(d->form.type) / count;
    if (!require(d, (count == 1 || count == 2 || count == 4) && bits >= 8))
        return;
    enum type part = bits == 8 ? U8 : bits == 16 ? U16 : bits == 32 ? U32 : U64;
    operand parts[MAX_OUTPUTS] = {0};
    parse_vector(d, !unpacks, part, count, unpacks ? parse_destination : parse_source, parts);
    operand whole = unpacks ? source(d, 1, d->form.type) : destination(d, 0, d->form.type);
    struct instruction *op = emit(d, unpacks ? op_unpack : op_pack);
    memcpy(unpacks ? op->out : op->in, parts, sizeof parts);
    *(unpacks ? op->in : op->out) = whole;
    op->form.type = part;
    op->form.elements = count;
}

static void lower_move(struct decoder *d)
{
    if (!require(d, d->argument_count == 2 && d->form.type && d->form.elements == 1))
        return;
    bool unpacks = text_is(d->arguments[0].token, "{");
    if (unpacks || text_is(d->arguments[1].token, "{")) {
        lower_packing(d, unpacks);
        return;
    }
    size_t emitted = d->code.count;
    operand from = source(d, 1, d->form.type), to = destination(d, 0, d->form.type);
    /* A source that took an instruction, such as %tid.x, can go straight to its place. */
    if (d->code.count > emitted)
        d->code.items[d->code.count - 1].out[0] = to;
    else
        emit_move(d, to, from, d->form.type);
}

bool lower_arithmetic(struct decoder *d)
{
    if (text_is(d->name, "mov")) {
        lower_move(d);
    } else if (text_is(d->name, "setp")) {
        lower_setp(d);
    } else if (text_is(d->name, "set")) {
        lower_set(d);
    } else {
        const struct operation *operation = find_operation(d->name, &d->form);
        if (!operation)
            return false;
        lower_plain(d, operation);
    }
    return true;
}
