/* Statements for texture and surface objects: tex, suld and sust. */
#include "emulator/ops/ops.h"
#include "emulator/ops/texture.h"
#include "emulator/ptx/decoder.h"

static const char OWN_WORDS[] = "1d 2d 3d a1d a2d b trap zero";

/* Reads "[handle, {coordinates}]" into the inputs that texture.h describes. */
static void parse_place(struct decoder *d, size_t argument, enum type coordinates, operand *in)
{
    bool is_layered = form_has_word(d->mnemonic, "a1d a2d");
    unsigned axes = form_has_word(d->mnemonic, "1d a1d") ? 1
                    : form_has_word(d->mnemonic, "3d")   ? 3
                                                         : 2;
    if (!require(d, d->argument_count == 2 && form_knows_all_but(d->mnemonic, OWN_WORDS)))
        return;
    struct lexer at = d->arguments[argument];
    require(d, lexer_accept(&at, "["));
    in[0] = parse_source(d, &at, U64);
    require(d, lexer_accept(&at, ","));
    lexer_accept(&at, "{");
    for (unsigned i = !is_layered; i <= axes; i++) {
        in[i ? i : LAYER] = parse_source(d, &at, i ? coordinates : U32);
        lexer_accept(&at, ",");
    }
}

static void lower_texture_read(struct decoder *d)
{
    operand in[MAX_INPUTS] = {0}, out[MAX_OUTPUTS] = {0};
    require(d, d->form.elements == CHANNELS && type_bits(d->form.type) == 32);
    parse_place(d, 1, d->form.second_type, in);
    parse_vector(d, 0, d->form.type, CHANNELS, parse_destination, out);
    struct instruction *op = emit(d, op_texture);
    memcpy(op->in, in, sizeof in);
    memcpy(op->out, out, sizeof out);
}

/* An ordinary load or store, which the lanes outside the surface skip. */
static void lower_surface_access(struct decoder *d, bool stores)
{
    operand in[MAX_INPUTS] = {0}, values[MAX_OUTPUTS] = {0};
    parse_place(d, !stores, S32, in);
    parse_vector(d, stores, d->form.type, d->form.elements,
                 stores ? parse_source : parse_destination, values);
    if (d->failed)
        return;
    struct instruction *op = emit_access(d, op_surface_address, (struct address){0});
    memcpy(op->in, in, sizeof in);
    op->offset = d->form.flags & FLAG_CLAMP           ? SURFACE_CLAMP
                 : form_has_word(d->mnemonic, "zero") ? SURFACE_ZERO
                                                      : SURFACE_TRAP;
    operand address = op->out[0] = new_register(d, U64);
    operand is_outside = op->out[1] = new_register(d, PRED);
    for (unsigned i = 0; !stores && i < d->form.elements; i++)
        emit_move(d, values[i], literal(d, U32, 0), U32);
    size_t skip = emit_skip(d, is_outside);
    d->form.space = SPACE_GLOBAL;
    d->form.flags = 0;
    op = emit_access(d, stores ? op_store : op_load, (struct address){.base = address});
    memcpy(stores ? op->in + 1 : op->out, values, sizeof values);
    emit_skip_end(d, skip);
}

bool lower_texture(struct decoder *d)
{
    if (text_is(d->name, "tex"))
        lower_texture_read(d);
    else if (text_among(d->name, "suld sust"))
        lower_surface_access(d, text_is(d->name, "sust"));
    else
        return false;
    return true;
}
