/* For writing loops over a warp's lanes that compile to vector instructions. */
#ifndef CUGRADE_EMULATOR_LANES_H
#define CUGRADE_EMULATOR_LANES_H

#include "emulator/ptx/code.h"

/* One copy of the function for each width of vector, chosen when the program starts. */
#if defined(__x86_64__) && !defined(__clang__) && __GNUC__ >= 12
#define VECTORIZED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define VECTORIZED
#endif

/* A helper must be inlined to be compiled for its caller's vectors. */
#define INLINE static inline __attribute__((always_inline))

/* Two rows are the same or apart, so lanes never depend on each other. */
/* NOLINTBEGIN(bugprone-macro-parentheses): these declare their argument */
#ifdef __clang__
#define INDEPENDENT
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif
#define EACH_LANE(i) INDEPENDENT for (unsigned i = 0; (i) < WARP_LANES; (i)++)

#define EACH_OF(lane, mask)                                                                        \
    for (lanes left_##lane = (mask), lane;                                                         \
         left_##lane && ((lane) = __builtin_ctz(left_##lane), true);                               \
         left_##lane &= left_##lane - 1)
/* NOLINTEND(bugprone-macro-parentheses) */

#define FOUR_BITS(n) 1U << (n), 2U << (n), 4U << (n), 8U << (n)
static const _Alignas(64) lanes lane_bit[WARP_LANES] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),
                                                        FOUR_BITS(12), FOUR_BITS(16), FOUR_BITS(20),
                                                        FOUR_BITS(24), FOUR_BITS(28)};

/* All ones if the lane is in mask, else 0. Converting it to a wider type keeps that. */
INLINE int32_t lane_on(lanes mask, unsigned lane)
{
    return -(int32_t)((mask & lane_bit[lane]) != 0);
}

/* Sets the cell if its lane is in mask, without a branch. */
#define BLEND(cells, lane, mask, value)                                                            \
    ((cells)[lane] ^= ((cells)[lane] ^ (value)) & (__typeof__(*(cells)))lane_on(mask, lane))

INLINE lanes lanes_where(const uint32_t *predicate)
{
    lanes found = 0;
    EACH_LANE(i)
        found |= predicate[i] & lane_bit[i];
    return found;
}

INLINE void row_broadcast(char *registers, operand row, lanes mask, uint64_t value)
{
    uint32_t *narrow = row_of(registers, row);
    uint64_t *wide = row_of(registers, row);
    if (row & OPERAND_WIDE) {
        EACH_LANE(i)
            BLEND(wide, i, mask, value);
    } else {
        EACH_LANE(i)
            BLEND(narrow, i, mask, (uint32_t)value);
    }
}

INLINE uint32_t truth(bool holds)
{
    return -(uint32_t)holds;
}

/* Opens the definition of a handler. Few use all four parameters. */
#define HANDLER(name)                                                                              \
    void name(__attribute__((unused)) struct warp *warp,                                           \
              __attribute__((unused)) const struct instruction *op,                                \
              __attribute__((unused)) char *registers, __attribute__((unused)) lanes mask)

/* Opens the definition of a scalar function. */
#define SCALAR(name)                                                                               \
    uint64_t name(__attribute__((unused)) const struct form *form, const uint64_t *x)

#endif
