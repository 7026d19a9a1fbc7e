/* The common instructions, a whole warp at a time. Each is computed for all lanes and stored for
 * the active ones, so no expression here may trap on whatever an idle lane holds. */
#include "emulator/ops/lanes.h"
#include "emulator/ops/ops.h"
#include "emulator/ops/real.h"
#include "emulator/ops/vector_forms.h"

#include <math.h>

typedef uint32_t u32;
typedef uint64_t u64;
typedef int32_t s32;
typedef int64_t s64;
typedef float f32;
typedef double f64;

/* Bits pick the result, since a choice between floats would keep the loop from being vectorized. */
INLINE u32 choose(bool first, u32 a, u32 b)
{
    return b ^ ((a ^ b) & truth(first));
}

INLINE u32 single(f32 value)
{
    return choose(isnan(value), CANONICAL_NAN, bits_of_float(value));
}

INLINE u32 smaller(f32 a, f32 b)
{
    u32 x = bits_of_float(a), y = bits_of_float(b);
    return single(float_of_bits(choose(a == b, x | y, choose((a < b) | isnan(b), x, y))));
}

INLINE u32 larger(f32 a, f32 b)
{
    u32 x = bits_of_float(a), y = bits_of_float(b);
    return single(float_of_bits(choose(a == b, x & y, choose((a > b) | isnan(b), x, y))));
}

INLINE f32 clamped(f32 value, f32 low, f32 high)
{
    u32 raised = choose(value > low, bits_of_float(value), bits_of_float(low));
    return float_of_bits(choose(value > high, bits_of_float(high), raised));
}

/* 2^x as 2^n times a Taylor polynomial on [-1/2, 1/2]: about 1 ulp off, where a GPU has 2. */
INLINE u32 power_of_two(f32 x, bool flushes)
{
    const f32 shifter = 0x1.8p23F;
    f32 bounded = clamped(x, -160, 130), shifted = bounded + shifter;
    f32 r = bounded - (shifted - shifter);
    s32 n = (s32)(bits_of_float(shifted) - bits_of_float(shifter));
    f32 tail = 9.6181291e-3F + r * (1.3333558e-3F + r * (1.5403530e-4F + r * 1.5252734e-5F));
    f32 power = 1 + r * (0.69314718F + r * (0.24022651F + r * (5.5504109e-2F + r * tail)));
    /* A product that underflows is slow on many processors, and masked scores all do. */
    bool vanishes = flushes ? bounded < -126 : bounded < -151;
    n &= (s32)truth(!vanishes);
    f32 result = power * float_of_bits((u32)(127 + (n >> 1)) << 23) *
                 float_of_bits((u32)(127 + n - (n >> 1)) << 23);
    return choose(isnan(x), CANONICAL_NAN, choose(vanishes, 0, bits_of_float(result)));
}

/* Rounds down without changing the processor's mode, which is slow, and every expf does this. The
 * product is exact in double, and `error` is exactly what the sum has lost. */
INLINE u32 fused_down(f32 a, f32 b, f32 c)
{
    f64 product = (f64)a * b, sum = product + c, added = sum - product;
    f64 error = (product - (sum - added)) + (c - added);
    f32 nearest = (f32)sum;
    u32 bits = bits_of_float(nearest);
    /* It is NaN if an operand is not finite, and then nothing has been rounded. */
    u64 excess = bits_of_double((sum - nearest) + error + 0.0);
    u32 upper = excess >> 32;
    u32 is_above = (upper >= 0x80000000) & (upper <= 0xfff00000);
    u32 is_zero = truth(!(u32)(bits_of_double(sum) << 1 >> 32));
    u32 zero = ((bits_of_float(a) ^ bits_of_float(b)) | bits_of_float(c)) & 0x80000000;
    bits += choose(bits >> 31, is_above, -is_above);
    return choose(isnan(nearest), CANONICAL_NAN, bits | (zero & is_zero));
}

/* Processors have no vector integer division, but doubles give these quotients exactly. */
INLINE u32 unsigned_quotient(u32 a, u32 b)
{
    f64 quotient = (f64)a / (f64)choose(b < 2, 2, b);
    return choose(b < 2, a | truth(b == 0), (s32)quotient);
}

INLINE u32 magnitude(s32 value)
{
    return choose(value < 0, -(u32)value, value);
}

INLINE u32 signed_quotient(s32 a, s32 b)
{
    u32 size = unsigned_quotient(magnitude(a), magnitude(b));
    return choose((a ^ b) < 0, -size, size) | truth(b == 0);
}

INLINE u32 ones_in(u32 value)
{
    value -= value >> 1 & 0x55555555;
    value = (value & 0x33333333) + (value >> 2 & 0x33333333);
    value = (value + (value >> 4)) & 0x0f0f0f0f;
    value += value >> 8;
    return (value + (value >> 16)) & 0x3f;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define DEFINE_HANDLER(name, mnemonics, result_type, a_type, b_type, c_type, expression)           \
    VECTORIZED static HANDLER(name)                                                                \
    {                                                                                              \
        result_type *results = row_of(registers, op->out[0]);                                      \
        __attribute__((unused)) const a_type *as = row_of(registers, op->in[0]);                   \
        __attribute__((unused)) const b_type *bs = row_of(registers, op->in[1]);                   \
        __attribute__((unused)) const c_type *cs = row_of(registers, op->in[2]);                   \
        EACH_LANE(i)                                                                               \
            BLEND(results, i, mask, (result_type)(expression));                                    \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
#define A as[i]
#define B bs[i]
#define C cs[i]
VECTOR_FORMS(DEFINE_HANDLER)

/* In expf the sum is positive and keeps the exponent of C. Their difference is then exact, so a
 * second multiply-add in float has the sign of what rounding has lost. */
VECTORIZED static HANDLER(fused_down_near_c)
{
    const f32 *as = row_of(registers, op->in[0]), *bs = row_of(registers, op->in[1]),
              *cs = row_of(registers, op->in[2]);
    u32 *results = row_of(registers, op->out[0]), sums[WARP_LANES], are_far = 0;
    EACH_LANE(i) {
        f32 nearest = fmaf(A, B, C);
        u32 bits = bits_of_float(nearest), head = bits >> 23;
        are_far |= lane_on(mask, i) & truth((head != bits_of_float(C) >> 23) | (head - 1 >= 254));
        sums[i] = bits - (bits_of_float(fmaf(A, B, C - nearest)) >> 31);
    }
    if (are_far) {
        fused_down_f32(warp, op, registers, mask);
        return;
    }
    EACH_LANE(i)
        BLEND(results, i, mask, sums[i]);
}

struct entry {
    struct text mnemonic;
    handler *run;
};

static struct entry *entry_for(struct text mnemonic)
{
    static struct entry table[1024];
    size_t hash = 0;
    for (size_t i = 0; i < mnemonic.length; i++)
        hash = hash * 131 + (unsigned char)mnemonic.start[i];
    for (;; hash++) {
        struct entry *entry = &table[hash % COUNT_OF(table)];
        if (!entry->run || text_equal(entry->mnemonic, mnemonic))
            return entry;
    }
}

static void enter(const char *mnemonics, handler *run)
{
    for (struct lexer at = lexer_open(text_of(mnemonics)); at.token.length; lexer_take(&at))
        *entry_for(at.token) = (struct entry){at.token, run};
}

#define ENTER_HANDLER(name, mnemonics, ...) enter(mnemonics, name);

handler *vector_handler(struct text mnemonic)
{
    static bool entered;
    if (!entered) {
        VECTOR_FORMS(ENTER_HANDLER)
        enter("fma.rm.f32", fused_down_near_c);
        entered = true;
    }
    return entry_for(mnemonic)->run;
}

handler *vector_shortcut(struct text mnemonic)
{
    char name[32];
    if (vector_handler(mnemonic) || mnemonic.length >= sizeof name)
        return vector_handler(mnemonic);
    memcpy(name, mnemonic.start, mnemonic.length);
    for (size_t i = 0; i + 3 < mnemonic.length; i++)
        if (name[i] == '.' && text_among((struct text){name + i, 4}, ".rz. .rm. .rp."))
            name[i + 2] = 'n';
    return vector_handler((struct text){name, mnemonic.length});
}
