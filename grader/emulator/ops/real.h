/* Floating-point values and their bits. Every type fits a double exactly. */
#ifndef CUGRADE_EMULATOR_REAL_H
#define CUGRADE_EMULATOR_REAL_H

#include "emulator/ptx/form.h"

/* What a GPU gives for every NaN result in single precision. */
enum { CANONICAL_NAN = 0x7fffffff };

#define REINTERPRET(name, to, from)                                                                \
    static inline __attribute__((always_inline)) to name(from value)                               \
    {                                                                                              \
        union {                                                                                    \
            from given;                                                                            \
            to wanted;                                                                             \
        } both = {value};                                                                          \
        return both.wanted;                                                                        \
    }
REINTERPRET(float_of_bits, float, uint32_t)
REINTERPRET(bits_of_float, uint32_t, float)
REINTERPRET(double_of_bits, double, uint64_t)
REINTERPRET(bits_of_double, uint64_t, double)

/* Of a pair, these two deal with the lower half. Both obey FLAG_FTZ. */
double real_value(enum type type, uint64_t bits, uint32_t flags);
/* Rounds in the thread's current mode, and obeys FLAG_SAT and FLAG_RELU too. */
uint64_t real_bits(enum type type, double value, uint32_t flags);

#endif
