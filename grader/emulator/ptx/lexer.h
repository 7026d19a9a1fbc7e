/* Cuts PTX text into tokens: words (dots and all, so "ld.global.f32" and "%tid.x" are one each),
 * quoted strings and single signs. A lexer is a value: copy it to look ahead. */
#ifndef CUGRADE_EMULATOR_LEXER_H
#define CUGRADE_EMULATOR_LEXER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct text {
    const char *start;
    size_t length;
};

struct lexer {
    struct text token; /* empty at the end */
    const char *end;
};

static inline struct text text_of(const char *string)
{
    return (struct text){string, strlen(string)};
}

static inline bool text_equal(struct text a, struct text b)
{
    return a.length == b.length && (!a.length || memcmp(a.start, b.start, a.length) == 0);
}

static inline bool text_is(struct text text, const char *string)
{
    return text_equal(text, text_of(string));
}

/* Whether text is one of the words of a list with single spaces between them. */
bool text_among(struct text text, const char *words);

struct lexer lexer_open(struct text source);
/* Returns the current token and moves on. */
struct text lexer_take(struct lexer *lexer);
/* Moves on only if the current token is this one. */
bool lexer_accept(struct lexer *lexer, const char *token);
/* Moves past the next such sign. */
void lexer_skip_past(struct lexer *lexer, const char *sign);

struct number {
    enum { NUMBER_INTEGER, NUMBER_F32, NUMBER_F64 } kind;
    uint64_t bits;
};

/* Reads a literal, with its minus sign if any. Stays in place if there is none. */
bool lexer_number(struct lexer *lexer, struct number *number);
/* The literal here, or 0 if there is none. */
uint64_t lexer_integer(struct lexer *lexer);

#endif
