/* Logic, shifts and bit fields, one lane at a time. */
#include "emulator/ops/lanes.h"
#include "emulator/ops/ops.h"

static uint64_t low_bits(uint64_t count)
{
    return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

static unsigned bit_length(uint64_t value)
{
    return value ? 64 - __builtin_clzll(value) : 0;
}

/* A count of bits within a word, as .clamp or .wrap has it. */
static unsigned word_count(const struct form *form, uint64_t count)
{
    return form->flags & FLAG_CLAMP && count >= 32 ? 32 : count % 32;
}

static SCALAR(bit_and)
{
    return x[0] & x[1];
}

static SCALAR(bit_or)
{
    return x[0] | x[1];
}

static SCALAR(bit_xor)
{
    return x[0] ^ x[1];
}

static SCALAR(bit_not)
{
    return ~x[0];
}

static SCALAR(logical_not)
{
    return !x[0];
}

static SCALAR(look_up)
{
    uint64_t result = 0;
    for (unsigned row = 0; row < 8; row++)
        if (x[3] >> row & 1)
            result |=
                (row & 4 ? x[0] : ~x[0]) & (row & 2 ? x[1] : ~x[1]) & (row & 1 ? x[2] : ~x[2]);
    return result;
}

static SCALAR(shift_left)
{
    return x[1] < 64 ? x[0] << x[1] : 0;
}

static SCALAR(shift_right)
{
    if (type_is_signed(form->type))
        return (int64_t)x[0] >> (x[1] < 64 ? x[1] : 63);
    return x[1] < 64 ? x[0] >> x[1] : 0;
}

static SCALAR(funnel_shift)
{
    uint64_t both = x[1] << 32 | x[0];
    unsigned count = word_count(form, x[2]);
    return form->mode == MODE_LEFT ? both << count >> 32 : both >> count;
}

static SCALAR(count_ones)
{
    return __builtin_popcountll(x[0]);
}

static SCALAR(count_leading_zeros)
{
    return type_bits(form->type) - bit_length(x[0]);
}

static SCALAR(find_highest)
{
    unsigned length = bit_length(type_is_signed(form->type) && (int64_t)x[0] < 0 ? ~x[0] : x[0]);
    if (!length)
        return UINT32_MAX;
    return form->flags & FLAG_SHIFTAMT ? type_bits(form->type) - length : length - 1;
}

static SCALAR(find_nth)
{
    int32_t offset = x[2];
    uint32_t wanted = offset < 0 ? -(uint32_t)offset : (uint32_t)offset;
    for (uint32_t at = x[1]; at < 32; at += offset < 0 ? -1 : 1) {
        if (x[0] >> at & 1 && wanted-- <= 1)
            return at;
        if (!offset)
            break;
    }
    return UINT32_MAX;
}

static SCALAR(reverse)
{
    uint64_t result = 0;
    for (unsigned i = 0; i < type_bits(form->type); i++)
        result = result << 1 | (x[0] >> i & 1);
    return result;
}

static SCALAR(extract_field)
{
    uint64_t length = x[2] & 0xff;
    uint64_t shifted = shift_right(form, (uint64_t[]){x[0], x[1] & 0xff});
    bool negative =
        type_is_signed(form->type) && length && shifted >> (length < 64 ? length - 1 : 63) & 1;
    return negative ? shifted | ~low_bits(length) : shifted & low_bits(length);
}

static SCALAR(insert_field)
{
    uint64_t start = x[2] & 0xff;
    if (start >= 64)
        return x[1];
    uint64_t field = low_bits(x[3] & 0xff) << start;
    return (x[1] & ~field) | (x[0] << start & field);
}

static SCALAR(extend)
{
    return extract_field(form, (uint64_t[]){x[0], 0, word_count(form, x[1])});
}

static SCALAR(make_mask)
{
    return low_bits(word_count(form, x[1])) << word_count(form, x[0]);
}

static SCALAR(permute)
{
    /* The named modes, as the selectors of the general one. */
    static const uint16_t selectors[][4] = {
        {0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
        {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
        {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232},
    };
    uint64_t selector = form->mode >= MODE_F4E ? selectors[form->mode - MODE_F4E][x[2] % 4] : x[2];
    uint64_t bytes = x[1] << 32 | x[0], result = 0;
    for (unsigned i = 0; i < 4; i++, selector >>= 4) {
        uint64_t byte = bytes >> selector % 8 * 8 & 0xff;
        result |= (selector & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
    }
    return result;
}

enum { LOGIC_TYPES = BIT_TYPES | TYPE_SET(PRED), COUNTING = FLAG_CLAMP | FLAG_WRAP };

const struct operation bit_operations[] = {
    {"and", "ttt", LOGIC_TYPES, 0, bit_and},
    {"or", "ttt", LOGIC_TYPES, 0, bit_or},
    {"xor", "ttt", LOGIC_TYPES, 0, bit_xor},
    {"not", "tt", LOGIC_TYPES, 0, bit_not},
    {"cnot", "tt", BIT_TYPES, 0, logical_not},
    {"lop3", "ttttu", TYPE_SET(B32), 0, look_up},
    {"shl", "ttu", BIT_TYPES, 0, shift_left},
    {"shr", "ttu", BIT_TYPES | INTEGER_TYPES, 0, shift_right},
    {"shf", "tttu", TYPE_SET(B32), COUNTING, funnel_shift},
    {"popc", "ut", BIT_TYPES, 0, count_ones},
    {"clz", "ut", BIT_TYPES, 0, count_leading_zeros},
    {"bfind", "ut", INTEGER_TYPES, FLAG_SHIFTAMT, find_highest},
    {"fns", "ttuu", TYPE_SET(B32), 0, find_nth},
    {"brev", "tt", BIT_TYPES, 0, reverse},
    {"bfe", "ttuu", INTEGER_TYPES, 0, extract_field},
    {"bfi", "tttuu", BIT_TYPES, 0, insert_field},
    {"szext", "ttu", WORD_TYPES, COUNTING, extend},
    {"bmsk", "tuu", TYPE_SET(B32), COUNTING, make_mask},
    {"prmt", "tttt", TYPE_SET(B32), 0, permute},
    {0},
};
