/* What the words of a matrix instruction ask for, such as "mma.sync.aligned.m16n8k16.row.col.f32.
 * f16.f16.f32", and what its two files of lowering share. */
#ifndef CUGRADE_EMULATOR_MATRIX_FORM_H
#define CUGRADE_EMULATOR_MATRIX_FORM_H

#include "emulator/ops/matrix.h"
#include "emulator/ptx/decoder.h"

struct matrix_form {
    enum { MATRIX_MULTIPLY, MATRIX_LOAD, MATRIX_STORE } action;
    enum matrix_role role;
    unsigned m, n, k;
    struct matrix_element {
        enum type type;
        unsigned bits;
    } elements[MATRIX_ROLES];
    unsigned element_count;
    unsigned tiles; /* the 4 of .x4 */
    bool is_wmma, is_column_major, transposes, saturates;
};

/* Leaves only the space and the rounding in d->form. */
struct matrix_form matrix_form_parse(struct decoder *d);

/* Whether the warp holds B as it would A, and the sum by columns. */
static inline bool matrix_form_is_mirrored(const struct matrix_form *form)
{
    return form->m < form->n;
}

/* Marks the statement as failed if no warp could hold that. */
struct fragment matrix_form_fragment(struct decoder *d, const struct matrix_form *form,
                                     enum matrix_role role, struct matrix_element element);

static inline enum type fragment_register_type(const struct fragment *fragment)
{
    return fragment->bits == 64 ? B64 : B32;
}

/* lower_matrix.c: waits for the whole warp, as __syncwarp does. */
void emit_convergence(struct decoder *d);
/* lower_fragment.c */
void lower_fragment_access(struct decoder *d, const struct matrix_form *form);
void lower_tile_load(struct decoder *d, const struct matrix_form *form);
/* Of a tile of 8 by 8 elements of 16 bits. */
operand emit_transposition(struct decoder *d, operand out, operand tile);

#endif
