/* Floating-point arithmetic, one lane at a time.
 *
 * It is done in double, which has over twice the digits of the narrower types: rounding a sum,
 * product, quotient or root twice then gives what rounding once would. Only fma needs more care.
 * The .approx forms get the exact result, which lies within any GPU's error. */
#include "emulator/ops/real.h"

#include "emulator/ops/lanes.h"
#include "emulator/ops/ops.h"

#include <fenv.h>
#include <float.h>
#include <math.h>

struct half_format {
    int fraction_bits, bias;
};

static struct half_format half_format(enum type type)
{
    return type == F16 || type == F16X2 ? (struct half_format){10, 15}
                                        : (struct half_format){7, 127};
}

static double power_of_two(int exponent)
{
    return double_of_bits((uint64_t)(1023 + exponent) << 52);
}

static double half_value(struct half_format format, uint32_t bits)
{
    uint32_t unit = 1U << format.fraction_bits, fraction = bits & (unit - 1);
    int exponent = (bits & 0x7fff) >> format.fraction_bits;
    double size = exponent > 2 * format.bias
                      ? (fraction ? NAN : INFINITY)
                      : (exponent ? unit + fraction : 2 * fraction) *
                            power_of_two(exponent - format.bias - format.fraction_bits);
    return bits & 0x8000 ? -size : size;
}

static uint32_t half_bits(struct half_format format, double value)
{
    uint32_t sign = signbit(value) ? 0x8000 : 0;
    uint32_t infinity = (2U * format.bias + 1) << format.fraction_bits;
    if (!isfinite(value))
        return isnan(value) ? 0x7fff : sign | infinity;
    int exponent = (int)(bits_of_double(value) >> 52 & 0x7ff) - 1023;
    exponent = exponent < 1 - format.bias ? 1 - format.bias : exponent;
    /* The leading digit adds the missing 1 to the exponent field, and a carry adds another. */
    uint32_t digits = fabs(nearbyint(value * power_of_two(format.fraction_bits - exponent)));
    uint32_t size = ((uint32_t)(exponent + format.bias - 1) << format.fraction_bits) + digits;
    if (size < infinity)
        return sign | size;
    int mode = fegetround();
    bool stays_finite = mode == FE_TOWARDZERO || mode == (sign ? FE_UPWARD : FE_DOWNWARD);
    return sign | (infinity - stays_finite);
}

static uint64_t flushed(enum type type, uint64_t bits, uint32_t flags)
{
    if (!(flags & FLAG_FTZ) || type == F64)
        return bits;
    if (type == F32)
        return bits & 0x7f800000 ? bits : bits & 0x80000000;
    return (bits & 0x7fff) >> half_format(type).fraction_bits ? bits : bits & 0x8000;
}

double real_value(enum type type, uint64_t bits, uint32_t flags)
{
    bits = flushed(type, bits, flags);
    return type == F64   ? double_of_bits(bits)
           : type == F32 ? float_of_bits(bits)
                         : half_value(half_format(type), bits);
}

uint64_t real_bits(enum type type, double value, uint32_t flags)
{
    if (flags & FLAG_SAT)
        value = value > 0 ? fmin(value, 1) : 0;
    if (flags & FLAG_RELU && value <= 0)
        value = 0;
    if (type == F64)
        return bits_of_double(value);
    if (type == F32)
        return isnan(value) ? CANONICAL_NAN : flushed(type, bits_of_float((float)value), flags);
    return flushed(type, half_bits(half_format(type), value), flags);
}

typedef double formula(const struct form *form, double a, double b, double c);

INLINE uint64_t apply(const struct form *form, const uint64_t *x, formula *compute)
{
    enum type type = form->type;
    uint64_t result = 0;
    for (int shift = type_is_pair(type) ? 16 : 0; shift >= 0; shift -= 16) {
        double value = compute(form, real_value(type, x[0] >> shift, form->flags),
                               real_value(type, x[1] >> shift, form->flags),
                               real_value(type, x[2] >> shift, form->flags));
        result |= real_bits(type, value, form->flags) << shift;
    }
    return result;
}

static double fused(const struct form *form, double a, double b, double c)
{
    if (form->type == F64)
        return fma(a, b, c);
    if (form->type == F32)
        return fmaf((float)a, (float)b, (float)c);
    /* The product of halves is exact. An inexact sum is moved to its odd neighbour, where the
     * second rounding cannot mistake it for a tie. */
    double product = a * b, sum = product + c, part = sum - product;
    double error = (product - (sum - part)) + (c - part);
    if (isfinite(sum) && error != 0 && !(bits_of_double(sum) & 1))
        return nextafter(sum, error > 0 ? INFINITY : -INFINITY);
    return sum;
}

/* Here -0 is less than +0. */
static double extreme(const struct form *form, double a, double b, bool wants_max)
{
    if (isnan(a) || isnan(b))
        return form->flags & FLAG_NAN ? NAN : isnan(a) ? b : a;
    bool a_is_less = a == b ? signbit(a) : a < b;
    return a_is_less == wants_max ? b : a;
}

/* div.approx multiplies by a reciprocal that is flushed to zero. */
static double quotient(const struct form *form, double a, double b)
{
    return form->flags & FLAG_APPROX && fabs(b) > 0x1p126 ? a * copysign(0, b) : a / b;
}

/* rcp.ftz flushes before it rounds, so rounding up never rescues a subnormal result. */
static double inverse(const struct form *form, double a)
{
    bool flushes = form->type == F32 && form->flags & FLAG_FTZ && fabs(a) > 0x1p126;
    return flushes ? copysign(0, a) : 1 / a;
}

#define FORMULA(name, expression)                                                                  \
    static double name##_formula(__attribute__((unused)) const struct form *form, double a,        \
                                 __attribute__((unused)) double b,                                 \
                                 __attribute__((unused)) double c)                                 \
    {                                                                                              \
        return (expression);                                                                       \
    }                                                                                              \
    static SCALAR(name)                                                                            \
    {                                                                                              \
        return apply(form, x, name##_formula);                                                     \
    }

/* clang-format off */
FORMULA(add, a + b)
FORMULA(subtract, a - b)
FORMULA(multiply, a * b)
FORMULA(multiply_add, fused(form, a, b, c))
FORMULA(divide, quotient(form, a, b))
FORMULA(minimum, extreme(form, a, b, false))
FORMULA(maximum, extreme(form, a, b, true))
FORMULA(negate, -a)
FORMULA(absolute, fabs(a))
FORMULA(reciprocal, inverse(form, a))
FORMULA(root, sqrt(a))
FORMULA(reciprocal_root, 1 / sqrt(a))
FORMULA(sine, sin(a))
FORMULA(cosine, cos(a))
FORMULA(logarithm, log2(a))
FORMULA(power, exp2(a))
FORMULA(hyperbolic_tangent, tanh(a))
/* clang-format on */

SCALAR(real_add)
{
    return add(form, x);
}

static SCALAR(copy_sign)
{
    uint64_t sign = UINT64_C(1) << (type_bits(form->type) - 1);
    return (x[0] & sign) | (x[1] & ~sign);
}

static SCALAR(test)
{
    double size = fabs(real_value(form->type, x[0], 0));
    bool subnormal = size > 0 && size < (form->type == F32 ? FLT_MIN : DBL_MIN);
    switch (form->mode) {
    case MODE_FINITE:
        return truth(isfinite(size));
    case MODE_INFINITE:
        return truth(isinf(size));
    case MODE_NUMBER:
        return truth(!isnan(size));
    case MODE_NOTANUMBER:
        return truth(isnan(size));
    case MODE_NORMAL: /* PTX counts zero as normal */
        return truth(isfinite(size) && !subnormal);
    default:
        return truth(subnormal);
    }
}

enum {
    ARITHMETIC = FLAG_ROUNDING | FLAG_FTZ | FLAG_SAT,
    ESTIMATE = FLAG_APPROX | FLAG_FTZ,
};

const struct operation real_operations[] = {
    {"add", "ttt", REAL_TYPES, ARITHMETIC, add},
    {"sub", "ttt", REAL_TYPES, ARITHMETIC, subtract},
    {"mul", "ttt", REAL_TYPES, ARITHMETIC, multiply},
    {"fma", "tttt", REAL_TYPES, ARITHMETIC | FLAG_RELU, multiply_add},
    {"mad", "tttt", IEEE_TYPES, ARITHMETIC, multiply_add},
    {"div", "ttt", IEEE_TYPES, FLAG_ROUNDING | ESTIMATE | FLAG_FULL, divide},
    {"min", "ttt", REAL_TYPES, FLAG_FTZ | FLAG_NAN, minimum},
    {"max", "ttt", REAL_TYPES, FLAG_FTZ | FLAG_NAN, maximum},
    {"neg", "tt", REAL_TYPES, FLAG_FTZ, negate},
    {"abs", "tt", REAL_TYPES, FLAG_FTZ, absolute},
    {"rcp", "tt", IEEE_TYPES, FLAG_ROUNDING | ESTIMATE, reciprocal},
    {"sqrt", "tt", IEEE_TYPES, FLAG_ROUNDING | ESTIMATE, root},
    {"rsqrt", "tt", IEEE_TYPES, ESTIMATE, reciprocal_root},
    {"sin", "tt", REAL_TYPES, ESTIMATE, sine},
    {"cos", "tt", REAL_TYPES, ESTIMATE, cosine},
    {"lg2", "tt", REAL_TYPES, ESTIMATE, logarithm},
    {"ex2", "tt", REAL_TYPES, ESTIMATE, power},
    {"tanh", "tt", REAL_TYPES, ESTIMATE, hyperbolic_tangent},
    {"copysign", "ttt", IEEE_TYPES, 0, copy_sign},
    {"testp", "pt", IEEE_TYPES, 0, test},
    {0},
};
