/* Integer arithmetic, one lane at a time. An absent input reads as 0, so add serves addc too. */
#include "emulator/ops/lanes.h"
#include "emulator/ops/ops.h"

static uint64_t unsigned_part(const struct form *form, uint64_t value)
{
    return value & (UINT64_MAX >> (64 - type_bits(form->type)));
}

static bool is_less(const struct form *form, uint64_t a, uint64_t b)
{
    return type_is_signed(form->type) ? (int64_t)a < (int64_t)b : a < b;
}

static uint64_t saturated(const struct form *form, uint64_t value)
{
    if (!(form->flags & FLAG_SAT) || (int64_t)value == (int32_t)value)
        return value;
    return (int64_t)value < 0 ? INT32_MIN : INT32_MAX;
}

/* Under FLAG_CC the result is the carry alone. */
static uint64_t sum(const struct form *form, uint64_t a, uint64_t b, uint64_t carry)
{
    if (!(form->flags & FLAG_CC))
        return saturated(form, a + b + carry);
    unsigned __int128 whole = (unsigned __int128)unsigned_part(form, a) + unsigned_part(form, b);
    return (whole + carry) >> type_bits(form->type);
}

static SCALAR(add)
{
    return sum(form, x[0], x[1], x[2]);
}

static SCALAR(subtract)
{
    if (form->flags & FLAG_CC)
        return unsigned_part(form, x[0]) < (unsigned __int128)unsigned_part(form, x[1]) + x[2];
    return saturated(form, x[0] - x[1] - x[2]);
}

static SCALAR(multiply)
{
    if (!(form->flags & FLAG_HI))
        return x[0] * x[1];
    if (type_is_signed(form->type))
        return (__int128)(int64_t)x[0] * (int64_t)x[1] >> type_bits(form->type);
    return (unsigned __int128)x[0] * x[1] >> type_bits(form->type);
}

static SCALAR(multiply_add)
{
    return sum(form, multiply(form, x), x[2], x[3]);
}

static int64_t low_24(const struct form *form, uint64_t value)
{
    return type_is_signed(form->type) ? (int64_t)(value << 40) >> 40 : (int64_t)(value & 0xffffff);
}

static SCALAR(multiply_add_24)
{
    int64_t product = low_24(form, x[0]) * low_24(form, x[1]);
    return sum(form, form->flags & FLAG_HI ? product >> 16 : product, x[2], 0);
}

/* Division by zero is no fault on a GPU: it gives all ones. */
static SCALAR(divide)
{
    if (!x[1])
        return UINT64_MAX;
    if (!type_is_signed(form->type))
        return x[0] / x[1];
    return x[1] == UINT64_MAX ? -x[0] : (uint64_t)((int64_t)x[0] / (int64_t)x[1]);
}

static SCALAR(remainder_of)
{
    return x[1] ? x[0] - divide(form, x) * x[1] : UINT64_MAX;
}

static SCALAR(minimum)
{
    return is_less(form, x[0], x[1]) ? x[0] : x[1];
}

static SCALAR(maximum)
{
    return is_less(form, x[0], x[1]) ? x[1] : x[0];
}

static SCALAR(negate)
{
    return -x[0];
}

static SCALAR(absolute)
{
    return (int64_t)x[0] < 0 ? -x[0] : x[0];
}

static SCALAR(add_difference)
{
    return x[2] + maximum(form, x) - minimum(form, x);
}

static uint64_t element(enum type type, uint64_t packed, unsigned bits, unsigned index)
{
    enum type part = (type_is_signed(type) ? S8 : U8) + (bits == 16);
    return type_extend(part, packed >> bits * index);
}

static uint64_t dot_product(const struct form *form, const uint64_t *x, unsigned count)
{
    unsigned first = form->flags & FLAG_HI ? 2 : 0;
    uint64_t total = x[2];
    for (unsigned i = 0; i < count; i++)
        total += element(form->type, x[0], 32 / count, i) *
                 element(form->second_type, x[1], 8, first + i);
    return total;
}

static SCALAR(dot_product_4)
{
    return dot_product(form, x, 4);
}

static SCALAR(dot_product_2)
{
    return dot_product(form, x, 2);
}

enum { HALVES = FLAG_LO | FLAG_HI };

const struct operation integer_operations[] = {
    {"add", "ttt", INTEGER_TYPES, FLAG_SAT | FLAG_CC, add},
    {"addc", "ttt", INTEGER_TYPES, FLAG_CC, add},
    {"sub", "ttt", INTEGER_TYPES, FLAG_SAT | FLAG_CC, subtract},
    {"subc", "ttt", INTEGER_TYPES, FLAG_CC, subtract},
    {"mul", "wtt", INTEGER_TYPES, HALVES | FLAG_WIDE, multiply},
    {"mad", "wttw", INTEGER_TYPES, HALVES | FLAG_WIDE | FLAG_SAT | FLAG_CC, multiply_add},
    {"madc", "tttt", INTEGER_TYPES, HALVES | FLAG_CC, multiply_add},
    {"mul24", "ttt", WORD_TYPES, HALVES, multiply_add_24},
    {"mad24", "tttt", WORD_TYPES, HALVES | FLAG_SAT, multiply_add_24},
    {"div", "ttt", INTEGER_TYPES, 0, divide},
    {"rem", "ttt", INTEGER_TYPES, 0, remainder_of},
    {"min", "ttt", INTEGER_TYPES, 0, minimum},
    {"max", "ttt", INTEGER_TYPES, 0, maximum},
    {"neg", "tt", INTEGER_TYPES, 0, negate},
    {"abs", "tt", INTEGER_TYPES, 0, absolute},
    {"sad", "tttt", INTEGER_TYPES, 0, add_difference},
    {"dp4a", "ttst", WORD_TYPES, 0, dot_product_4},
    {"dp2a", "ttst", WORD_TYPES, HALVES, dot_product_2},
    {0},
};
