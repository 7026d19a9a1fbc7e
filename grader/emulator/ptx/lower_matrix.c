/* Statements for tensor cores: mma, wmma, ldmatrix and movmatrix. */
#include "emulator/ops/ops.h"
#include "emulator/ptx/matrix_form.h"

void emit_convergence(struct decoder *d)
{
    struct instruction *op = emit_ending(d, END_MEET);
    op->run = op_nothing;
    op->form = (struct form){.flags = FLAG_WARP, .elements = 1};
    op->in[MEMBERS] = literal(d, B32, ALL_LANES);
}

static void emit_staging(struct decoder *d, const struct fragment *fragment, enum matrix_role role,
                         size_t argument)
{
    bool is_result = role == MATRIX_D;
    operand rows[MAX_FRAGMENT_REGISTERS] = {0};
    parse_vector(d, argument, fragment_register_type(fragment), fragment->registers,
                 is_result ? parse_destination : parse_source, rows);
    /* Of a matrix that is held several times, a card reads the first. */
    unsigned used = fragment->lines * fragment->length * fragment->bits / (WARP_LANES * 32);
    for (unsigned first = 0; first < fragment->registers && first < used; first += MAX_OUTPUTS) {
        struct instruction *op = emit(d, is_result ? op_matrix_get : op_matrix_put);
        memcpy(is_result ? op->out : op->in, rows + first, MAX_OUTPUTS * sizeof *rows);
        op->offset = role * MAX_FRAGMENT_REGISTERS + first;
    }
}

static void lower_product(struct decoder *d, const struct matrix_form *form)
{
    const struct matrix_element *types = form->elements, half = {F16, 16};
    /* wmma names only D and C if it multiplies halves. */
    bool is_short = form->is_wmma && form->element_count == 2;
    const struct matrix_element elements[MATRIX_ROLES] = {
        is_short ? half : types[1], is_short ? half : types[2], types[is_short ? 1 : 3], types[0]};
    struct matrix_product *product = pool_take(&d->linkage->kernel->pool, sizeof *product);
    product->saturates = form->saturates;
    product->depth = form->is_wmma && elements[MATRIX_A].type == TF32 ? 4 : form->k;
    require(d, d->argument_count == 4 && (!form->saturates || types[0].type == S32));
    for (enum matrix_role role = MATRIX_A; role < MATRIX_ROLES; role++) {
        enum matrix_role held = role < MATRIX_C && matrix_form_is_mirrored(form) ? role ^ 1 : role;
        product->fragments[held] = matrix_form_fragment(d, form, role, elements[role]);
        if (role != MATRIX_D)
            emit_staging(d, &product->fragments[held], held, role + 1);
    }
    bool is_directed = d->form.flags & ~FLAG_RN;
    struct instruction *op = emit(d, is_directed ? op_rounded : op_matrix_product);
    op->rounded = op_matrix_product;
    op->offset = (uintptr_t)product;
    emit_staging(d, &product->fragments[MATRIX_D], MATRIX_D, 0);
}

bool lower_matrix(struct decoder *d)
{
    if (!text_among(d->name, "mma wmma ldmatrix movmatrix"))
        return false;
    struct matrix_form form = matrix_form_parse(d);
    emit_convergence(d);
    emit(d, op_whole_warp);
    if (text_is(d->name, "ldmatrix"))
        lower_tile_load(d, &form);
    else if (text_is(d->name, "movmatrix"))
        emit_transposition(d, destination(d, 0, B32), source(d, 1, B32));
    else if (form.action == MATRIX_MULTIPLY)
        lower_product(d, &form);
    else
        lower_fragment_access(d, &form);
    return true;
}
