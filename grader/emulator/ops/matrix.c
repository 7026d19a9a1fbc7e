/* The arithmetic of tensor cores.
 *
 * It is not IEEE's. A card aligns a step's exact products and its sum so far to the largest
 * exponent among them, cuts off what lies more than 25 bits below that, and adds the rest exactly.
 * The sum is cut off too if it is a float, and rounded if it is a half. PTX leaves all that open;
 * this is what an H100 does. Doubles hold every step exactly. */
#include "emulator/ops/matrix.h"

#include "emulator/machine/access.h"
#include "emulator/ops/lanes.h"
#include "emulator/ops/real.h"

#include <math.h>

#define KEPT_FRACTION 0x1p25
#define LEAST_ALIGNMENT 0x1p-133

enum { MAX_ELEMENTS = 16 * MAX_MATRIX_SIDE };

static _Thread_local _Alignas(64) uint64_t stage[MATRIX_ROLES * MAX_FRAGMENT_REGISTERS][WARP_LANES];

/* Element `along` of a line is at [along * lines + line]. */
struct matrix {
    _Alignas(64) double values[MAX_ELEMENTS];
};

VECTORIZED static HANDLER(put)
{
    for (unsigned i = 0; i < MAX_OUTPUTS && op->in[i]; i++) {
        uint64_t *to = stage[op->offset + i];
        EACH_LANE(lane)
            to[lane] = cell_get(registers, op->in[i], lane);
    }
}

HANDLER(op_matrix_put)
{
    put(warp, op, registers, mask);
}

HANDLER(op_matrix_get)
{
    for (unsigned i = 0; i < MAX_OUTPUTS && op->out[i]; i++) {
        const uint64_t *from = stage[op->offset + i];
        EACH_OF(lane, mask)
            cell_set(registers, op->out[i], lane, from[lane]);
    }
}

INLINE float half_as_float(uint32_t bits)
{
    uint32_t size = (bits & 0x7fff) << 13, sign = (bits & 0x8000) << 16;
    /* By way of integers, since a product with a subnormal float is slow. */
    float small = (int32_t)(bits & 0x3ff) * 0x1p-24F;
    uint32_t large = size + ((size >= 0x1fU << 23 ? 224U : 112U) << 23);
    return float_of_bits(sign | (size < 1U << 23 ? bits_of_float(small) : large));
}

INLINE void decode_row(const struct fragment *fragment, const uint64_t *row, unsigned shift,
                       double *values)
{
    unsigned spare = 32 - fragment->bits;
    if (fragment->type == F16) {
        EACH_LANE(i)
            values[i] = half_as_float(row[i] >> shift);
    } else if (fragment->type == F64) {
        memcpy(values, row, WARP_LANES * sizeof *values);
    } else if (type_is_float(fragment->type)) {
        uint32_t kept = fragment->type == TF32 ? ~0x1fffU : ~0U;
        EACH_LANE(i)
            values[i] = float_of_bits((uint32_t)(row[i] >> shift) << spare & kept);
    } else if (type_is_signed(fragment->type)) {
        EACH_LANE(i)
            values[i] = (int32_t)((uint32_t)(row[i] >> shift) << spare) >> spare;
    } else {
        EACH_LANE(i)
            values[i] = (int32_t)((uint32_t)(row[i] >> shift) << spare >> spare);
    }
}

/* Where the lanes' elements of that number lie, given that of lane 0. */
INLINE unsigned lane_offset(const struct fragment *fragment, unsigned lane)
{
    return lane % LANES_A_LINE * fragment->run * fragment->lines + lane / LANES_A_LINE;
}

INLINE unsigned element_offset(const struct fragment *fragment, unsigned element)
{
    struct matrix_position first = fragment_position(fragment, 0, element);
    return first.along * fragment->lines + first.line;
}

INLINE uint64_t *stage_row(const struct fragment *fragment, enum matrix_role role, unsigned element)
{
    unsigned index = fragment->bits < 32 ? element * fragment->bits / 32 : element;
    return stage[role * MAX_FRAGMENT_REGISTERS + index];
}

INLINE void decode(const struct matrix_product *product, enum matrix_role role,
                   struct matrix *matrix)
{
    const struct fragment *fragment = &product->fragments[role];
    for (unsigned i = 0; i < fragment->lines * fragment->length / WARP_LANES; i++) {
        _Alignas(64) double values[WARP_LANES];
        decode_row(fragment, stage_row(fragment, role, i), i * fragment->bits % 32, values);
        double *first = matrix->values + element_offset(fragment, i);
        _Pragma("GCC unroll 32") for (unsigned lane = 0; lane < WARP_LANES; lane++)
            first[lane_offset(fragment, lane)] = values[lane];
    }
}

INLINE uint64_t encoded(const struct matrix_product *product, enum type type, double value)
{
    if (type == F32)
        return isnan(value) ? CANONICAL_NAN : bits_of_float((float)value);
    if (type != S32) /* What is too small for a half loses its sign too. */
        return real_bits(type, type == F16 && fabs(value) <= 0x1p-25 ? 0 : value, 0);
    return (int64_t)(product->saturates ? fmax(INT32_MIN, fmin(INT32_MAX, value)) : value);
}

INLINE void encode(const struct matrix_product *product, const struct matrix *matrix)
{
    const struct fragment *fragment = &product->fragments[MATRIX_D];
    for (unsigned i = 0; i < fragment->lines * fragment->length / WARP_LANES; i++) {
        uint64_t *row = stage_row(fragment, MATRIX_D, i);
        const double *first = matrix->values + element_offset(fragment, i);
        unsigned shift = i * fragment->bits % 32;
        for (unsigned lane = 0; lane < WARP_LANES; lane++)
            row[lane] = (shift ? row[lane] : 0) |
                        encoded(product, fragment->type, first[lane_offset(fragment, lane)])
                            << shift;
    }
}

INLINE double larger(double a, double b)
{
    return a > b ? a : b;
}

/* The power of two that the value's exponent field stands for, or 0 for a zero. */
INLINE double unit_of(double value, enum type type)
{
    double unit = double_of_bits(bits_of_double(value) & UINT64_C(0x7ff) << 52);
    unit = larger(unit < 0x1p127 ? unit : 0x1p127, type == F16 ? 0x1p-14 : 0x1p-126);
    return value == 0 ? 0 : unit;
}

INLINE void find_units(const struct fragment *fragment, const struct matrix *matrix,
                       struct matrix *units)
{
    enum type type = fragment->type;
    for (size_t first = 0; first < fragment->lines * fragment->length; first += WARP_LANES)
        EACH_LANE(i)
            units->values[first + i] = unit_of(matrix->values[first + i], type);
}

INLINE double cut_to_float(double value)
{
    double normal = double_of_bits(bits_of_double(value) & ~UINT64_C(0) << 29);
    normal = fabs(value) >= 0x1p128 ? value * INFINITY : normal;
    return (fabs(value) < 0x1p-126 ? trunc(value * 0x1p149) * 0x1p-149 : normal) + 0.0;
}

#define EACH_LINE(i) INDEPENDENT for (size_t i = 0; (i) < TILE_LINES; (i)++)

/* 8 lines of A and one of B, from some element on. */
struct factors {
    const double *a, *a_units, *b, *b_units;
    size_t a_lines, b_lines;
};

INLINE void add_step(const struct matrix_product *product, struct factors factors,
                     double *restrict sums)
{
    enum type type = product->fragments[MATRIX_C].type;
    double units[TILE_LINES], scales[TILE_LINES], totals[TILE_LINES];
    EACH_LINE(i)
        units[i] = larger(unit_of(sums[i], type), LEAST_ALIGNMENT);
    for (size_t k = 0; k < product->depth; k++)
        EACH_LINE(i)
            units[i] = larger(units[i], factors.a_units[k * factors.a_lines + i] *
                                            factors.b_units[k * factors.b_lines]);
    EACH_LINE(i) {
        scales[i] = KEPT_FRACTION / units[i];
        totals[i] = trunc(sums[i] * scales[i]);
    }
    for (size_t k = 0; k < product->depth; k++)
        EACH_LINE(i)
            totals[i] += trunc(factors.a[k * factors.a_lines + i] * factors.b[k * factors.b_lines] *
                               scales[i]);
    EACH_LINE(i)
        sums[i] = totals[i] * units[i] / KEPT_FRACTION + 0.0;
    if (type == F32 || product->fragments[MATRIX_D].type == F32)
        EACH_LINE(i)
            sums[i] = cut_to_float(sums[i]);
}

/* Of doubles, in the thread's rounding mode, and of integers, whose sums are exact. */
INLINE void add_each(unsigned depth, struct factors factors, double *restrict sums)
{
    for (size_t k = 0; k < depth; k++)
        EACH_LINE(i)
            sums[i] =
                fma(factors.a[k * factors.a_lines + i], factors.b[k * factors.b_lines], sums[i]);
}

VECTORIZED static void multiply(const struct matrix_product *product)
{
    const struct fragment *left = &product->fragments[MATRIX_A];
    const struct fragment *right = &product->fragments[MATRIX_B];
    bool is_cut = type_is_float(left->type) && left->type != F64;
    static _Thread_local struct matrix a, a_units, b, b_units, sums;
    decode(product, MATRIX_A, &a);
    decode(product, MATRIX_B, &b);
    decode(product, MATRIX_C, &sums);
    if (is_cut) {
        find_units(left, &a, &a_units);
        find_units(right, &b, &b_units);
    }
    for (unsigned k = 0; k < left->length; k += product->depth) {
        for (unsigned column = 0; column < right->lines; column++) {
            for (unsigned row = 0; row < left->lines; row += TILE_LINES) {
                unsigned in_a = k * left->lines + row, in_b = k * right->lines + column;
                struct factors factors = {a.values + in_a, a_units.values + in_a,
                                          b.values + in_b, b_units.values + in_b,
                                          left->lines,     right->lines};
                double *some = sums.values + column * left->lines + row;
                if (is_cut)
                    add_step(product, factors, some);
                else
                    add_each(product->depth, factors, some);
            }
        }
    }
    encode(product, &sums);
}

/* Each product counts as one thread's instruction, so that the budget still bounds the time. */
HANDLER(op_matrix_product)
{
    const struct matrix_product *product = (const struct matrix_product *)op->offset;
    const struct fragment *a = &product->fragments[MATRIX_A];
    multiply(product);
    warp->worker->steps += a->lines * a->length * product->fragments[MATRIX_B].lines / WARP_LANES;
}

HANDLER(op_whole_warp)
{
    if (mask != ALL_LANES)
        thread_warn(warp, __builtin_ctz(mask),
                    &(struct finding){RULE_WARP_MASK, .place = thread_place(warp, op)},
                    "uses a matrix instruction with %d of its warp's 32 threads; all of them must "
                    "reach it together, or the result is undefined",
                    __builtin_popcount(mask));
}

HANDLER(op_check_rows)
{
    EACH_OF(lane, op->in[1] ? mask & -mask : mask) {
        unsigned past = (cell_get(registers, op->in[0], lane) + op->offset) % op->bytes;
        if (past && !op->in[1])
            thread_fault(
                warp, op, lane, STATUS_MISALIGNED_ADDRESS,
                "reads a row of a matrix at a misaligned address, %u past a multiple of %u", past,
                op->bytes);
        unsigned stride = op->in[1] ? cell_get(registers, op->in[1], lane) : 0;
        if (past || stride % op->bytes)
            thread_warn(warp, lane,
                        &(struct finding){RULE_BAD_CALL, .place = thread_place(warp, op)},
                        "uses a wmma matrix that starts %u bytes past a multiple of %u, with rows "
                        "%u bytes apart; both must be multiples of %u, or a GPU may fault",
                        past, op->bytes, stride, op->bytes);
    }
}
