#include "emulator/ops/ops.h"
#include "emulator/ptx/decoder.h"

static operand width_tag(enum type type)
{
    return type_bits(type) == 64 ? OPERAND_WIDE : 0;
}

operand new_register(struct decoder *d, enum type type)
{
    return (operand)d->register_count++ << OPERAND_TAG_BITS | OPERAND_REGISTER | width_tag(type);
}

operand new_literal(struct decoder *d, enum type type)
{
    size_t bytes = width_tag(type) ? 2 * ROW_BYTES : ROW_BYTES;
    return (operand)pool_take(&d->linkage->kernel->pool, bytes) | width_tag(type);
}

operand literal(struct decoder *d, enum type type, uint64_t value)
{
    operand wide = width_tag(type);
    value = wide ? value : (uint32_t)value;
    operand *row = &d->linkage->literals[(value * 4 + wide) % LITERAL_CACHE];
    if (!*row || (*row & OPERAND_WIDE) != wide || cell_get(NULL, *row, 0) != value) {
        *row = new_literal(d, type);
        literal_fill(*row, value);
    }
    return *row;
}

struct instruction *emit(struct decoder *d, handler *run)
{
    struct instruction *op = LIST_ADD(&d->linkage->scratch, d->code);
    op->run = run;
    op->form = d->form;
    op->mnemonic = d->mnemonic;
    op->location = d->location;
    op->is_merged = d->is_merged;
    return op;
}

operand emit_vector(struct decoder *d, const char *mnemonic, operand out, operand a, operand b,
                    operand c)
{
    struct form form;
    form_parse(text_of(mnemonic), &form);
    struct instruction *op = emit(d, vector_handler(text_of(mnemonic)));
    op->out[0] = out ? out : new_register(d, form.outcomes ? PRED : form.type);
    op->in[0] = a;
    op->in[1] = b;
    op->in[2] = c;
    return op->out[0];
}

void emit_move(struct decoder *d, operand to, operand from, enum type type)
{
    const char *widening = type_is_signed(type) ? "cvt.s64.s32" : "cvt.u64.u32";
    const char *const moves[2][2] = {{"mov.b32", "cvt.u32.u64"}, {widening, "mov.b64"}};
    emit_vector(d, moves[!!(to & OPERAND_WIDE)][!!(from & OPERAND_WIDE)], to, from, 0, 0);
}

struct instruction *emit_ending(struct decoder *d, enum ending ending)
{
    struct basic_block *block = LIST_ADD(&d->linkage->kernel->pool, d->function->blocks);
    block->ending = ending;
    block->weight = d->weight;
    d->weight = 0;
    *LIST_ADD(&d->linkage->scratch, d->block_ends) = d->code.count;
    return emit(d, NULL);
}

void emit_jump(struct decoder *d, operand condition, struct text label)
{
    *LIST_ADD(&d->linkage->scratch, d->jumps) =
        (struct label){.name = label, .scope = d->scope, .block = d->function->blocks.count};
    emit_ending(d, condition ? END_BRANCH : END_JUMP)->in[0] = condition;
}

size_t emit_skip(struct decoder *d, operand condition)
{
    emit_ending(d, END_BRANCH)->in[0] = condition;
    return d->function->blocks.count - 1;
}

void emit_skip_end(struct decoder *d, size_t skip)
{
    emit_ending(d, END_JUMP);
    *LIST_ADD(&d->linkage->scratch, d->skips) = (struct skip){skip, d->function->blocks.count};
}
