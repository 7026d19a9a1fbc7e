/* Conversions, comparisons and selections: the instructions that cross from one type to another. */
#include "emulator/ops/lanes.h"
#include "emulator/ops/ops.h"
#include "emulator/ops/real.h"

#include <math.h>

/* In cvt, .ftz concerns only single precision. */
static uint32_t flags_for(enum type type, uint32_t flags)
{
    return type == F32 ? flags : flags & ~FLAG_FTZ;
}

static __int128 integer_value(enum type type, uint64_t bits)
{
    return type_is_signed(type) ? (__int128)(int64_t)bits : (__int128)bits;
}

static uint64_t saturated(enum type type, __int128 value)
{
    __int128 highest = ((__int128)1 << (type_bits(type) - type_is_signed(type))) - 1;
    __int128 lowest = type_is_signed(type) ? -highest - 1 : 0;
    return value < lowest ? lowest : value > highest ? highest : value;
}

static SCALAR(to_integer)
{
    enum type to = form->type, from = form->second_type;
    if (!type_is_float(from))
        return form->flags & FLAG_SAT ? saturated(to, integer_value(from, x[0]))
                                      : type_extend(to, x[0]);
    double value = nearbyint(real_value(from, x[0], flags_for(from, form->flags)));
    if (isnan(value))
        return from == F64 || type_bits(to) == 64
                   ? type_extend(to, UINT64_C(1) << (type_bits(to) - 1))
                   : 0;
    return saturated(to, (__int128)fmax(fmin(value, 0x1p65), -0x1p65));
}

/* If a second rounding follows, digits that a double cannot hold are folded into a sticky one. */
static double real_of_integer(enum type to, enum type from, uint64_t bits)
{
    __int128 value = integer_value(from, bits);
    if (to != F64 && (value >> 53) != 0 && (value >> 53) != -1 && bits & 0x7ff)
        bits = (bits & ~UINT64_C(0x7ff)) | 0x800;
    return type_is_signed(from) ? (double)(int64_t)bits : bits ? (double)bits : 0;
}

static SCALAR(to_real)
{
    enum type to = form->type, from = form->second_type;
    double value = type_is_float(from) ? real_value(from, x[0], flags_for(from, form->flags))
                                       : real_of_integer(to, from, x[0]);
    if (form->flags & FLAG_INTEGRAL)
        value = nearbyint(value);
    return real_bits(to, value, flags_for(to, form->flags));
}

static SCALAR(to_pair)
{
    return to_real(form, x) << 16 | to_real(form, x + 1);
}

/* Rounds ties away from zero. */
static SCALAR(to_tf32)
{
    return (isfinite(float_of_bits(x[0])) ? x[0] + 0x1000 : x[0]) & ~UINT64_C(0x1fff);
}

static SCALAR(select_by_predicate)
{
    return x[2] ? x[0] : x[1];
}

static SCALAR(select_by_sign)
{
    bool first =
        form->second_type == F32 ? real_value(F32, x[2], form->flags) >= 0 : (int64_t)x[2] >= 0;
    return first ? x[0] : x[1];
}

static SCALAR(compare)
{
    enum outcome outcome;
    if (type_is_float(form->type)) {
        unsigned shift = form->flags & FLAG_HI ? 16 : 0;
        double a = real_value(form->type, x[0] >> shift, form->flags);
        double b = real_value(form->type, x[1] >> shift, form->flags);
        outcome = a < b ? LESS : a == b ? EQUAL : a > b ? GREATER : UNORDERED;
    } else {
        __int128 a = integer_value(form->type, x[0]), b = integer_value(form->type, x[1]);
        outcome = a < b ? LESS : a == b ? EQUAL : GREATER;
    }
    return truth(form->outcomes & outcome);
}

enum {
    CONVERSION = FLAG_ROUNDING | FLAG_INTEGRAL | FLAG_FTZ | FLAG_SAT,
    SELECTABLE = BIT_TYPES | INTEGER_TYPES | IEEE_TYPES,
};

const struct operation comparison = {"setp", "ptt", 0, 0, compare};

const struct operation conversions[] = {
    {"cvt", "ts", INTEGER_TYPES | TYPE_SET(U8) | TYPE_SET(S8), CONVERSION, to_integer},
    {"cvt", "ts", REAL_TYPES & ~PAIR_TYPES, CONVERSION | FLAG_RELU, to_real},
    {"cvt", "tss", PAIR_TYPES, FLAG_ROUNDING | FLAG_RELU, to_pair},
    {"cvt", "ts", TYPE_SET(TF32), FLAG_RNA, to_tf32},
    {"selp", "tttp", SELECTABLE, 0, select_by_predicate},
    {"slct", "ttts", SELECTABLE, FLAG_FTZ, select_by_sign},
    {0},
};
