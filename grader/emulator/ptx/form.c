#include "emulator/ptx/form.h"

#include "emulator/ops/real.h"
#include "emulator/pool.h"

enum field { TYPE, SPACE, MODE, FLAGS, OUTCOMES, ELEMENTS };

/* clang-format off */
static const struct modifier {
    char word[12];
    enum field field;
    uint32_t value;
} modifiers[] = {
    {"f32", TYPE, F32}, {"s32", TYPE, S32}, {"u32", TYPE, U32}, {"b32", TYPE, B32},
    {"f64", TYPE, F64}, {"s64", TYPE, S64}, {"u64", TYPE, U64}, {"b64", TYPE, B64},
    {"f16", TYPE, F16}, {"s16", TYPE, S16}, {"u16", TYPE, U16}, {"b16", TYPE, B16},
    {"pred", TYPE, PRED}, {"s8", TYPE, S8}, {"u8", TYPE, U8}, {"b8", TYPE, B8},
    {"f16x2", TYPE, F16X2}, {"bf16", TYPE, BF16}, {"bf16x2", TYPE, BF16X2}, {"tf32", TYPE, TF32},

    {"global", SPACE, SPACE_GLOBAL}, {"const", SPACE, SPACE_CONST}, {"local", SPACE, SPACE_LOCAL},
    {"shared", SPACE, SPACE_SHARED}, {"shared::cta", SPACE, SPACE_SHARED},
    {"param", SPACE, SPACE_PARAM}, {"v2", ELEMENTS, 2}, {"v4", ELEMENTS, 4},

    {"rn", FLAGS, FLAG_RN}, {"rni", FLAGS, FLAG_RN | FLAG_INTEGRAL},
    {"rz", FLAGS, FLAG_RZ}, {"rzi", FLAGS, FLAG_RZ | FLAG_INTEGRAL},
    {"rm", FLAGS, FLAG_RM}, {"rmi", FLAGS, FLAG_RM | FLAG_INTEGRAL},
    {"rp", FLAGS, FLAG_RP}, {"rpi", FLAGS, FLAG_RP | FLAG_INTEGRAL}, {"rna", FLAGS, FLAG_RNA},
    {"lo", FLAGS, FLAG_LO}, {"hi", FLAGS, FLAG_HI}, {"wide", FLAGS, FLAG_WIDE},
    {"ftz", FLAGS, FLAG_FTZ}, {"sat", FLAGS, FLAG_SAT}, {"relu", FLAGS, FLAG_RELU},
    {"NaN", FLAGS, FLAG_NAN}, {"cc", FLAGS, FLAG_CC}, {"approx", FLAGS, FLAG_APPROX},
    {"full", FLAGS, FLAG_FULL}, {"clamp", FLAGS, FLAG_CLAMP}, {"wrap", FLAGS, FLAG_WRAP},
    {"shiftamt", FLAGS, FLAG_SHIFTAMT}, {"to", FLAGS, FLAG_TO}, {"red", FLAGS, FLAG_RED},
    {"arrive", FLAGS, FLAG_ARRIVE}, {"warp", FLAGS, FLAG_WARP}, {"async", FLAGS, FLAG_ASYNC},
    {"volatile", FLAGS, FLAG_VOLATILE}, {"relaxed", FLAGS, FLAG_VOLATILE},
    {"acquire", FLAGS, FLAG_VOLATILE}, {"cv", FLAGS, FLAG_VOLATILE},

    {"eq", OUTCOMES, EQUAL}, {"equ", OUTCOMES, EQUAL | UNORDERED},
    {"ne", OUTCOMES, LESS | GREATER}, {"neu", OUTCOMES, LESS | GREATER | UNORDERED},
    {"lt", OUTCOMES, LESS}, {"ltu", OUTCOMES, LESS | UNORDERED},
    {"le", OUTCOMES, LESS | EQUAL}, {"leu", OUTCOMES, LESS | EQUAL | UNORDERED},
    {"gt", OUTCOMES, GREATER}, {"gtu", OUTCOMES, GREATER | UNORDERED},
    {"ge", OUTCOMES, GREATER | EQUAL}, {"geu", OUTCOMES, GREATER | EQUAL | UNORDERED},
    {"ls", OUTCOMES, LESS | EQUAL}, {"hs", OUTCOMES, GREATER | EQUAL},
    {"num", OUTCOMES, LESS | EQUAL | GREATER}, {"nan", OUTCOMES, UNORDERED},

    {"and", MODE, MODE_AND}, {"or", MODE, MODE_OR}, {"xor", MODE, MODE_XOR},
    {"add", MODE, MODE_ADD}, {"min", MODE, MODE_MIN}, {"max", MODE, MODE_MAX},
    {"inc", MODE, MODE_INC}, {"dec", MODE, MODE_DEC}, {"cas", MODE, MODE_CAS},
    {"exch", MODE, MODE_EXCH}, {"popc", MODE, MODE_POPC}, {"up", MODE, MODE_UP},
    {"down", MODE, MODE_DOWN}, {"bfly", MODE, MODE_BFLY}, {"idx", MODE, MODE_IDX},
    {"all", MODE, MODE_ALL}, {"any", MODE, MODE_ANY}, {"uni", MODE, MODE_UNI},
    {"ballot", MODE, MODE_BALLOT}, {"l", MODE, MODE_LEFT}, {"r", MODE, MODE_RIGHT},
    {"finite", MODE, MODE_FINITE}, {"infinite", MODE, MODE_INFINITE},
    {"number", MODE, MODE_NUMBER}, {"notanumber", MODE, MODE_NOTANUMBER},
    {"normal", MODE, MODE_NORMAL}, {"subnormal", MODE, MODE_SUBNORMAL},
    {"f4e", MODE, MODE_F4E}, {"b4e", MODE, MODE_B4E}, {"rc8", MODE, MODE_RC8},
    {"ecl", MODE, MODE_ECL}, {"ecr", MODE, MODE_ECR}, {"rc16", MODE, MODE_RC16},
};
/* clang-format on */

/* Cache hints, scopes and orderings: a machine with one coherent memory has no use for them. */
static const char without_effect[] =
    "sync aligned nc ca cg cs lu wb wt weak release acq_rel sc cta gl gpu sys noftz "
    "L1 L2 L2::64B L2::128B L2::256B L1::evict_normal L1::evict_first "
    "L1::evict_last L1::evict_unchanged L1::no_allocate L2::evict_last L2::evict_normal";

static void apply(const struct modifier *modifier, struct form *form)
{
    switch (modifier->field) {
    case TYPE:
        if (form->second_type)
            form->flags |= FLAG_UNKNOWN;
        *(form->type ? &form->second_type : &form->type) = modifier->value;
        break;
    case SPACE:
        form->space = modifier->value;
        break;
    case MODE:
        form->mode = modifier->value;
        break;
    case FLAGS:
        form->flags |= modifier->value;
        break;
    case OUTCOMES:
        form->outcomes = modifier->value;
        break;
    case ELEMENTS:
        form->elements = modifier->value;
        break;
    }
}

static void add_word(struct text word, struct form *form)
{
    for (size_t i = 0; word.length && i < COUNT_OF(modifiers); i++) {
        if (*modifiers[i].word == *word.start && text_is(word, modifiers[i].word)) {
            apply(&modifiers[i], form);
            return;
        }
    }
    if (!text_among(word, without_effect))
        form->flags |= FLAG_UNKNOWN;
}

static struct text first_word(const char *start, const char *end)
{
    const char *dot = memchr(start, '.', end - start);
    return (struct text){start, (dot ? dot : end) - start};
}

bool form_next_word(struct text mnemonic, struct text *word)
{
    const char *end = mnemonic.start + mnemonic.length, *dot = word->start + word->length;
    if (dot < end)
        *word = first_word(dot + 1, end);
    return dot < end;
}

struct text form_parse(struct text mnemonic, struct form *form)
{
    struct text name = first_word(mnemonic.start, mnemonic.start + mnemonic.length);
    *form = (struct form){.elements = 1};
    for (struct text word = name; form_next_word(mnemonic, &word);)
        add_word(word, form);
    return name;
}

bool form_has_word(struct text mnemonic, const char *words)
{
    bool found = false;
    for (struct text word = first_word(mnemonic.start, mnemonic.start + mnemonic.length);
         form_next_word(mnemonic, &word);)
        found |= text_among(word, words);
    return found;
}

bool form_knows_all_but(struct text mnemonic, const char *words)
{
    struct form form = {0};
    for (struct text word = first_word(mnemonic.start, mnemonic.start + mnemonic.length);
         form_next_word(mnemonic, &word);)
        if (!text_among(word, words))
            add_word(word, &form);
    return !(form.flags & FLAG_UNKNOWN);
}

uint64_t type_literal(enum type type, struct number number)
{
    if (type == PRED)
        return number.bits ? UINT32_MAX : 0;
    if (type == F32 && number.kind == NUMBER_F64)
        return bits_of_float((float)double_of_bits(number.bits));
    if (type == F64 && number.kind == NUMBER_F32)
        return bits_of_double(float_of_bits(number.bits));
    return number.bits;
}
