/* Half-precision numbers as the 16 bits that CUDA's __half holds, for compilers without _Float16.
 */
#ifndef CUGRADE_HALF_H
#define CUGRADE_HALF_H

#include <math.h>
#include <stdint.h>

static inline float half_to_float(uint16_t bits)
{
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    float size = exponent == 31  ? (fraction ? NAN : INFINITY)
                 : exponent == 0 ? ldexpf((float)fraction, -24)
                                 : ldexpf((float)(1024 + fraction), exponent - 25);
    return bits >> 15 ? -size : size;
}

/* Rounds to the nearest, and a tie to the even one, as __float2half does. */
static inline uint16_t half_from_float(float value)
{
    int sign = signbit(value) ? 0x8000 : 0;
    float size = fabsf(value);
    if (!(size < 65520))
        return (uint16_t)(sign | (isnan(value) ? 0x7E00 : 0x7C00));
    /* A fraction that rounds up to the next power of two carries into the exponent. */
    int exponent = size < 0x1p-14F ? -14 : ilogbf(size);
    return (uint16_t)(sign | (((exponent + 14) << 10) + (int)rintf(ldexpf(size, 10 - exponent))));
}

#endif
