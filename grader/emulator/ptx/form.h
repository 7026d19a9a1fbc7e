/* What the dotted words of a mnemonic, such as "cvt.rzi.ftz.s32.f32", ask for. */
#ifndef CUGRADE_EMULATOR_FORM_H
#define CUGRADE_EMULATOR_FORM_H

#include "emulator/ptx/lexer.h"

/* clang-format off */
enum __attribute__((packed)) type {
    TYPE_NONE, PRED,
    B8, B16, B32, B64,
    U8, U16, U32, U64,
    S8, S16, S32, S64,
    F16, F16X2, BF16, BF16X2, TF32, F32, F64,
};

enum __attribute__((packed)) space {
    SPACE_GENERIC, SPACE_GLOBAL, SPACE_CONST, SPACE_SHARED, SPACE_LOCAL, SPACE_PARAM,
};

/* The variants of an instruction that exclude each other. */
enum __attribute__((packed)) mode {
    MODE_NONE,
    MODE_AND, MODE_OR, MODE_XOR, MODE_ADD, MODE_MIN, MODE_MAX,
    MODE_INC, MODE_DEC, MODE_CAS, MODE_EXCH, MODE_POPC,
    MODE_UP, MODE_DOWN, MODE_BFLY, MODE_IDX,
    MODE_ALL, MODE_ANY, MODE_UNI, MODE_BALLOT,
    MODE_LEFT, MODE_RIGHT,
    MODE_FINITE, MODE_INFINITE, MODE_NUMBER, MODE_NOTANUMBER, MODE_NORMAL, MODE_SUBNORMAL,
    MODE_F4E, MODE_B4E, MODE_RC8, MODE_ECL, MODE_ECR, MODE_RC16,
};

enum flag {
    FLAG_FTZ = 1 << 0, FLAG_SAT = 1 << 1, FLAG_RELU = 1 << 2, FLAG_NAN = 1 << 3,
    FLAG_LO = 1 << 4, FLAG_HI = 1 << 5, FLAG_WIDE = 1 << 6, FLAG_CC = 1 << 7,
    FLAG_RN = 1 << 8, FLAG_RZ = 1 << 9, FLAG_RM = 1 << 10, FLAG_RP = 1 << 11, FLAG_RNA = 1 << 12,
    FLAG_INTEGRAL = 1 << 13, /* with a rounding: .rni, .rzi, .rmi, .rpi */
    FLAG_APPROX = 1 << 14, FLAG_FULL = 1 << 15,
    FLAG_CLAMP = 1 << 16, FLAG_WRAP = 1 << 17, FLAG_SHIFTAMT = 1 << 18, FLAG_TO = 1 << 19,
    FLAG_RED = 1 << 20, FLAG_ARRIVE = 1 << 21, FLAG_WARP = 1 << 22, FLAG_ASYNC = 1 << 23,
    FLAG_VOLATILE = 1 << 24, /* or any other way to ask for what other threads have written */
    FLAG_UNKNOWN = 1 << 25,
    FLAG_ROUNDING = FLAG_RN | FLAG_RZ | FLAG_RM | FLAG_RP,
};
/* clang-format on */

/* A comparison is the set of outcomes for which it holds. */
enum outcome { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

struct form {
    uint32_t flags;
    enum type type, second_type;
    enum space space;
    enum mode mode;
    uint8_t outcomes;
    uint8_t elements; /* 1, or the 2 or 4 of a vector */
};

/* Splits mnemonic into its first word, which it returns, and the rest. */
struct text form_parse(struct text mnemonic, struct form *form);
/* Moves on from one word of mnemonic to the next, if there is one. */
bool form_next_word(struct text mnemonic, struct text *word);
/* `words` is a list, as for text_among. */
bool form_has_word(struct text mnemonic, const char *words);
bool form_knows_all_but(struct text mnemonic, const char *words);

static inline unsigned type_bits(enum type type)
{
    if (type >= B8 && type <= S64)
        return 8U << (type - B8) % 4;
    return type == F64 ? 64 : type == F16 || type == BF16 ? 16 : 32;
}

static inline bool type_is_signed(enum type type)
{
    return type >= S8 && type <= S64;
}

static inline bool type_is_float(enum type type)
{
    return type >= F16;
}

static inline bool type_is_pair(enum type type)
{
    return type == F16X2 || type == BF16X2;
}

/* Drops the bits above a value of that type, and extends its sign if it has one. */
static inline uint64_t type_extend(enum type type, uint64_t bits)
{
    unsigned spare = 64 - type_bits(type);
    return type_is_signed(type) ? (uint64_t)((int64_t)(bits << spare) >> spare)
                                : bits << spare >> spare;
}

/* The bits of a literal where a value of that type is wanted. */
uint64_t type_literal(enum type type, struct number number);

#endif
