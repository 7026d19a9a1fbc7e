/* Marks through a matrix product. An element of the result depends on one line of each factor, so
 * unwritten rows of a tile mark only results that a kernel may well drop. */
#include "emulator/checks/unset.h"
#include "emulator/ops/matrix.h"

/* As the rows of the product's own stage. */
static mark stage[MATRIX_ROLES * MAX_FRAGMENT_REGISTERS][WARP_LANES];

static void mark_lines(const struct matrix_product *product, enum matrix_role role, mark *lines)
{
    const struct fragment *fragment = &product->fragments[role];
    for (unsigned i = 0; i * fragment->run < fragment->lines * fragment->length / WARP_LANES; i++) {
        const mark *row = stage[role * MAX_FRAGMENT_REGISTERS + i];
        for (unsigned lane = 0; lane < WARP_LANES; lane++)
            if (row[lane])
                lines[fragment_position(fragment, lane, i * fragment->run).line] = row[lane];
    }
}

/* Halves share a register, and so a mark, with a neighbour that may matter. They get none. */
static void multiply(const struct matrix_product *product)
{
    const struct fragment *sum = &product->fragments[MATRIX_D];
    mark rows[MAX_MATRIX_SIDE] = {0}, columns[MAX_MATRIX_SIDE] = {0};
    bool is_packed = sum->bits < 32 || product->fragments[MATRIX_C].bits < 32;
    mark_lines(product, MATRIX_A, rows);
    mark_lines(product, MATRIX_B, columns);
    for (unsigned i = 0; i < sum->registers; i++) {
        struct matrix_position first = fragment_position(sum, 0, i);
        for (unsigned lane = 0; lane < WARP_LANES; lane++) {
            mark value = stage[MATRIX_C * MAX_FRAGMENT_REGISTERS + i][lane];
            value = value ? value : rows[first.line + lane / LANES_A_LINE];
            value = value ? value : columns[first.along + lane % LANES_A_LINE * sum->run];
            stage[MATRIX_D * MAX_FRAGMENT_REGISTERS + i][lane] =
                value && !is_packed ? value | MARK_COMPUTED : 0;
        }
    }
}

static void stepping(struct warp *warp, const struct instruction *op,
                     __attribute__((unused)) char *registers, lanes mask)
{
    if (op->run == op_matrix_product)
        multiply((const struct matrix_product *)op->offset);
    for (unsigned i = 0; op->run == op_matrix_put && i < MAX_OUTPUTS && op->in[i]; i++)
        memcpy(stage[op->offset + i], register_marks(warp, op->in[i]), sizeof *stage);
    for (unsigned i = 0; op->run == op_matrix_get && i < MAX_OUTPUTS && op->out[i]; i++)
        EACH_OF(lane, mask)
            register_mark(warp, op->out[i], lane, stage[op->offset + i][lane]);
}

const struct listener unset_matrix_listener = {"checks", .stepping = stepping};
