/* Numbers as the 16 bits that CUDA's __half and __nv_bfloat16 hold, which C compilers may lack. */
#ifndef CUGRADE_HALF_H
#define CUGRADE_HALF_H

#include <math.h>
#include <stdint.h>
#include <string.h>

/* The first two, and half_kit_round, serve the rest. */
static inline float half_kit_float(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint32_t half_kit_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* These have no calls in them, so that loops over them vectorise. */

static inline float half_to_float(uint16_t bits)
{
    uint32_t size = bits & 0x7FFF;
    /* The exponents' biases differ by 112. Under 1024 a half has no leading 1. */
    uint32_t wide = size >= 0x7C00  ? size << 13 | 0x7F800000
                    : size >= 0x400 ? (size << 13) + (112 << 23)
                                    : half_kit_bits((float)(int)size * 0x1p-24F);
    return half_kit_float(wide | (uint32_t)(bits >> 15) << 31);
}

/* Drops the low `count` bits, rounding to the nearest and a tie to the even one. A fraction that
 * rounds up to the next power of two carries into the exponent. */
static inline uint32_t half_kit_round(uint32_t bits, int count)
{
    return (bits + (1U << (count - 1)) - 1 + (bits >> count & 1)) >> count;
}

/* Rounds as __float2half does. */
static inline uint16_t half_from_float(float value)
{
    uint32_t size = half_kit_bits(fabsf(value)), sign = half_kit_bits(value) >> 31 << 15;
    /* The last place of 0.5 is the smallest half, so adding that does the rounding. */
    uint32_t tiny = half_kit_bits(fabsf(value) + 0.5F) - half_kit_bits(0.5F);
    uint32_t narrow = size > half_kit_bits(INFINITY)    ? 0x7E00
                      : size >= half_kit_bits(65520)    ? 0x7C00
                      : size >= half_kit_bits(0x1p-14F) ? half_kit_round(size - (112 << 23), 13)
                                                        : tiny;
    return (uint16_t)(sign | narrow);
}

static inline float bfloat16_to_float(uint16_t bits)
{
    return half_kit_float((uint32_t)bits << 16);
}

/* Rounds as __float2bfloat16 does. */
static inline uint16_t bfloat16_from_float(float value)
{
    return isnan(value) ? 0x7FFF : (uint16_t)half_kit_round(half_kit_bits(value), 16);
}

#endif
