/* Matrices between memory and registers. They move by ordinary loads, stores and shuffles, in the
 * pieces that a card moves, so that whatever watches those sees matrices too. */
#include "emulator/ops/ops.h"
#include "emulator/ptx/matrix_form.h"

enum { ROW_ALIGNMENT = 16 };

/* A literal that is `first` in lane 0, and grows by each lane of a line and by each line. */
static operand lane_literal(struct decoder *d, unsigned first, unsigned each_lane,
                            unsigned each_line)
{
    operand row = new_literal(d, U32);
    for (unsigned lane = 0; lane < WARP_LANES; lane++)
        cell_set(NULL, row, lane,
                 first + lane % LANES_A_LINE * each_lane + lane / LANES_A_LINE * each_line);
    return row;
}

static operand emit_shuffle(struct decoder *d, operand values, operand sources)
{
    struct instruction *op = emit_ending(d, END_MEET);
    op->run = op_shuffle;
    op->form = (struct form){.type = B32, .mode = MODE_IDX, .elements = 1};
    op->in[0] = values;
    op->in[1] = sources;
    op->in[2] = literal(d, U32, WARP_LANES - 1);
    op->in[MEMBERS] = literal(d, B32, ALL_LANES);
    return op->out[0] = new_register(d, B32);
}

operand emit_transposition(struct decoder *d, operand out, operand tile)
{
    operand upper = new_literal(d, U32), lower = new_literal(d, U32), shifts = new_literal(d, U32);
    for (unsigned lane = 0; lane < WARP_LANES; lane++) {
        unsigned line = lane / LANES_A_LINE,
                 from = lane % LANES_A_LINE * 2 * LANES_A_LINE + line / 2;
        cell_set(NULL, lower, lane, from);
        cell_set(NULL, upper, lane, from + LANES_A_LINE);
        cell_set(NULL, shifts, lane, line % 2 * 16);
    }
    operand low = emit_vector(d, "shr.u32", 0, emit_shuffle(d, tile, lower), shifts, 0);
    operand high = emit_vector(d, "shr.u32", 0, emit_shuffle(d, tile, upper), shifts, 0);
    low = emit_vector(d, "and.b32", 0, low, literal(d, U32, 0xffff), 0);
    high = emit_vector(d, "shl.b32", 0, high, literal(d, U32, 16), 0);
    return emit_vector(d, "or.b32", out, low, high, 0);
}

static operand emit_sum(struct decoder *d, operand address, operand bytes)
{
    if (!(address & OPERAND_WIDE))
        return emit_vector(d, "add.s32", 0, address, bytes, 0);
    return emit_vector(d, "add.s64", 0, address, emit_vector(d, "cvt.u64.u32", 0, bytes, 0, 0), 0);
}

static void emit_row_check(struct decoder *d, struct address address, operand stride,
                           unsigned alignment)
{
    struct instruction *op = emit(d, op_check_rows);
    op->in[0] = address.base;
    op->in[1] = stride;
    op->offset = address.offset;
    op->bytes = alignment;
}

static void emit_move_of(struct decoder *d, bool stores, struct address address, unsigned bits,
                         unsigned count, const operand *rows)
{
    d->form.type = bits == 8 ? U8 : bits == 16 ? U16 : bits == 32 ? B32 : B64;
    d->form.elements = count;
    struct instruction *op = emit_access(d, stores ? op_store : op_load, address);
    memcpy(stores ? op->in + 1 : op->out, rows, count * sizeof *rows);
}

/* Lanes 8i to 8i + 7 name the rows of tile i. */
void lower_tile_load(struct decoder *d, const struct matrix_form *form)
{
    operand out[MAX_OUTPUTS] = {0}, words[MAX_OUTPUTS];
    require(d, d->argument_count == 2 && form->tiles && form->elements[0].type == B16);
    parse_vector(d, 0, B32, form->tiles, parse_destination, out);
    struct address address = parse_address(d, 1);
    operand named = address.base;
    if (named & OPERAND_WIDE)
        named = emit_vector(d, "cvt.u32.u64", 0, named, 0, 0);
    d->form.space = SPACE_SHARED;
    for (unsigned i = 0; i < form->tiles; i++) {
        address.base = emit_shuffle(d, named, lane_literal(d, i * TILE_LINES, 0, 1));
        emit_row_check(d, address, 0, ROW_ALIGNMENT);
        words[i] = emit_sum(d, address.base, lane_literal(d, 0, 4, 0));
    }
    for (unsigned i = 0; i < form->tiles; i++) {
        operand tile = form->transposes ? new_register(d, B32) : out[i];
        address.base = words[i];
        emit_move_of(d, false, address, 32, 1, &tile);
        if (form->transposes)
            emit_transposition(d, out[i], tile);
    }
}

/* A wmma matrix in memory. */
struct stored_matrix {
    struct fragment fragment;
    struct address address;
    operand stride; /* in bytes */
    bool stores;
    bool is_crosswise; /* neighbours in memory are on different lines */
};

/* Where each lane finds that element. With `as_tile`, where it would if the element's tile were
 * transposed. */
static struct address element_address(struct decoder *d, const struct stored_matrix *matrix,
                                      unsigned element, bool as_tile)
{
    const struct fragment *fragment = &matrix->fragment;
    struct matrix_position first = fragment_position(fragment, 0, element);
    unsigned major = matrix->is_crosswise ? first.along : first.line;
    unsigned minor = (matrix->is_crosswise ? first.line : first.along) * fragment->bits / 8;
    bool by_lines = !matrix->is_crosswise || as_tile;
    operand majors =
        by_lines ? lane_literal(d, major, 0, 1) : lane_literal(d, major, fragment->run, 0);
    operand minors = by_lines ? lane_literal(d, minor, fragment->run * fragment->bits / 8, 0)
                              : lane_literal(d, minor, 0, fragment->bits / 8);
    struct address address = matrix->address;
    address.base =
        emit_sum(d, address.base, emit_vector(d, "mad.lo.s32", 0, majors, matrix->stride, minors));
    return address;
}

static void gather_bytes(struct decoder *d, const struct stored_matrix *matrix, unsigned element,
                         operand out)
{
    operand parts[4];
    for (unsigned i = 0; i < COUNT_OF(parts); i++) {
        parts[i] = new_register(d, U8);
        emit_move_of(d, false, element_address(d, matrix, element + i, false), 8, 1, &parts[i]);
    }
    struct instruction *op = emit(d, op_pack);
    op->form.elements = COUNT_OF(parts);
    memcpy(op->in, parts, sizeof parts);
    op->out[0] = out;
}

/* Moves the register with that element, and returns how many more went with it. */
static unsigned move_register(struct decoder *d, const struct stored_matrix *matrix,
                              unsigned element, const operand *rows)
{
    unsigned bits = matrix->fragment.bits;
    if (bits >= 32 || !matrix->is_crosswise) {
        unsigned count = bits >= 32 && !matrix->is_crosswise ? matrix->fragment.run : 1;
        emit_move_of(d, matrix->stores, element_address(d, matrix, element, false),
                     bits < 32 ? 32 : bits, count, rows);
        return count - 1;
    }
    if (bits == 16) {
        operand tile = matrix->stores ? emit_transposition(d, 0, *rows) : new_register(d, B32);
        emit_move_of(d, matrix->stores, element_address(d, matrix, element, true), 32, 1, &tile);
        if (!matrix->stores)
            emit_transposition(d, *rows, tile);
    } else if (require(d, bits == 8)) {
        gather_bytes(d, matrix, element, *rows);
    }
    return 0;
}

void lower_fragment_access(struct decoder *d, const struct matrix_form *form)
{
    struct stored_matrix matrix = {matrix_form_fragment(d, form, form->role, form->elements[0]),
                                   .stores = form->action == MATRIX_STORE};
    const struct fragment *fragment = &matrix.fragment;
    bool has_columns =
        form->role >= MATRIX_C ? matrix_form_is_mirrored(form) : form->role == MATRIX_B;
    matrix.is_crosswise = has_columns != form->is_column_major;
    operand rows[MAX_FRAGMENT_REGISTERS] = {0};
    parse_vector(d, matrix.stores, fragment_register_type(fragment), fragment->registers,
                 matrix.stores ? parse_source : parse_destination, rows);
    matrix.address = parse_address(d, !matrix.stores);
    if (d->failed)
        return;
    unsigned side = matrix.is_crosswise ? fragment->lines : fragment->length;
    operand stride = d->argument_count > 2 ? source(d, 2, U32) : literal(d, U32, side);
    stride = emit_vector(d, "mul.lo.s32", 0, stride, literal(d, U32, fragment->bits), 0);
    matrix.stride = emit_vector(d, "shr.u32", 0, stride, literal(d, U32, 3), 0);
    unsigned side_bytes = side * fragment->bits / 8;
    emit_row_check(d, matrix.address, matrix.stride,
                   side_bytes < ROW_ALIGNMENT ? side_bytes : ROW_ALIGNMENT);
    /* A result may land in the register that holds the address. */
    matrix.address.base = emit_sum(d, matrix.address.base, literal(d, U32, 0));

    unsigned each = fragment->bits < 32 ? 32 / fragment->bits : 1;
    unsigned filled = fragment->lines * fragment->length / WARP_LANES / each;
    for (unsigned i = 0; i < filled; i++)
        i += move_register(d, &matrix, i * each, &rows[i]);
    for (unsigned i = filled; i < fragment->registers; i++)
        emit_move(d, rows[i], rows[i - filled], B32);
    /* Programs count on a stored matrix being whole for every lane, and a card keeps that. */
    if (matrix.stores)
        emit_convergence(d);
}
