/* Tensor cores: how a warp holds a matrix in its registers, and how it multiplies two.
 *
 * A matrix is made of lines: the rows of A and of the sum, and the columns of B. It is cut into
 * tiles of 8 lines. Four neighbouring lanes share a line of a tile, and each holds `run`
 * neighbouring elements of it. A lane's elements go through the tiles `stack` at a time across the
 * lines, then along them. That one rule gives the layouts that PTX lays down for mma, and those
 * that a card uses for wmma, which PTX leaves open. */
#ifndef CUGRADE_EMULATOR_MATRIX_H
#define CUGRADE_EMULATOR_MATRIX_H

#include "emulator/ptx/code.h"

enum { TILE_LINES = 8, LANES_A_LINE = 4, MAX_FRAGMENT_REGISTERS = 8, MAX_MATRIX_SIDE = 64 };

enum matrix_role { MATRIX_A, MATRIX_B, MATRIX_C, MATRIX_D, MATRIX_ROLES };

struct fragment {
    enum type type; /* S8 and U8 also stand for their 4-bit kin */
    unsigned bits;
    unsigned lines, length, run, stack;
    unsigned registers; /* more than the matrix fills, if wmma holds it several times */
};

struct matrix_position {
    unsigned line, along;
};

static inline struct matrix_position fragment_position(const struct fragment *fragment,
                                                       unsigned lane, unsigned element)
{
    unsigned width = LANES_A_LINE * fragment->run, across = fragment->length / width;
    unsigned stack = fragment->stack;
    unsigned tile = element / fragment->run % (across * fragment->lines / TILE_LINES);
    return (struct matrix_position){
        (tile / (stack * across) * stack + tile % stack) * TILE_LINES + lane / LANES_A_LINE,
        tile / stack % across * width + lane % LANES_A_LINE * fragment->run +
            element % fragment->run};
}

/* D = A B + C. The lines of C and D are those of A. */
struct matrix_product {
    struct fragment fragments[MATRIX_ROLES];
    unsigned depth; /* how many products are added in one step */
    bool saturates;
};

/* An instruction has too few operands for a product, so they go through a stage.
 * op_matrix_put copies in[] there and op_matrix_get copies out[] from there, starting at the row in
 * offset: MAX_FRAGMENT_REGISTERS for each role. The offset of op_matrix_product is the address of a
 * struct matrix_product. All are in one basic block, so that no other warp comes between them. */
handler op_matrix_put, op_matrix_product, op_matrix_get;
/* Warns unless all 32 lanes are here. */
handler op_whole_warp;
/* Checks that the rows at in[0] + offset, in[1] bytes apart if given, are aligned to `bytes`. */
handler op_check_rows;

#endif
