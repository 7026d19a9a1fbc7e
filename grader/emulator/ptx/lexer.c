#include "emulator/ptx/lexer.h"

#include <stdlib.h>

bool text_among(struct text text, const char *words)
{
    while (*words) {
        size_t length = strchrnul(words, ' ') - words;
        if (text_equal(text, (struct text){words, length}))
            return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_word(char c)
{
    char lower = c | 0x20;
    return (lower >= 'a' && lower <= 'z') || is_digit(c) || c == '_' || c == '$' || c == '.' ||
           c == '%';
}

static bool starts_with_pair(const char *at, const char *end, const char *pair)
{
    return end - at >= 2 && at[0] == pair[0] && at[1] == pair[1];
}

static const char *past(const char *at, const char *end, const char *closer)
{
    const char *found = memmem(at, end - at, closer, strlen(closer));
    return found ? found + strlen(closer) : end;
}

static const char *skip_blanks(const char *at, const char *end)
{
    while (at < end) {
        if ((unsigned char)*at <= ' ')
            at++;
        else if (starts_with_pair(at, end, "//"))
            at = past(at, end, "\n");
        else if (starts_with_pair(at, end, "/*"))
            at = past(at + 2, end, "*/");
        else
            break;
    }
    return at;
}

static const char *token_end(const char *at, const char *end)
{
    if (at == end)
        return end;
    if (*at == '"')
        return past(at + 1, end, "\"");
    if (!is_word(*at))
        return at + 1;
    for (;;) {
        if (at < end && is_word(*at))
            at++;
        else if (starts_with_pair(at, end, "::"))
            at += 2;
        else
            return at;
    }
}

struct text lexer_take(struct lexer *lexer)
{
    struct text taken = lexer->token;
    const char *start = skip_blanks(taken.start + taken.length, lexer->end);
    lexer->token = (struct text){start, token_end(start, lexer->end) - start};
    return taken;
}

struct lexer lexer_open(struct text source)
{
    struct lexer lexer = {{source.start, 0}, source.start + source.length};
    lexer_take(&lexer);
    return lexer;
}

bool lexer_accept(struct lexer *lexer, const char *token)
{
    if (!text_is(lexer->token, token))
        return false;
    lexer_take(lexer);
    return true;
}

void lexer_skip_past(struct lexer *lexer, const char *sign)
{
    while (lexer->token.length && !lexer_accept(lexer, sign))
        lexer_take(lexer);
}

static bool parse_number(struct text token, struct number *number)
{
    char digits[80] = "", *rest;
    if (!token.length || token.length >= sizeof digits || !is_digit(*token.start))
        return false;
    memcpy(digits, token.start, token.length);
    int prefix = digits[0] == '0' ? digits[1] | 0x20 : 0;
    if (prefix == 'f' || prefix == 'd') {
        *number = (struct number){prefix == 'f' ? NUMBER_F32 : NUMBER_F64,
                                  strtoull(digits + 2, &rest, 16)};
    } else if (strchr(digits, '.')) {
        double value = strtod(digits, &rest);
        number->kind = NUMBER_F64;
        memcpy(&number->bits, &value, sizeof value);
    } else {
        *number = (struct number){NUMBER_INTEGER, prefix == 'b' ? strtoull(digits + 2, &rest, 2)
                                                                : strtoull(digits, &rest, 0)};
        rest += *rest == 'U';
    }
    return !*rest;
}

bool lexer_number(struct lexer *lexer, struct number *number)
{
    struct lexer ahead = *lexer;
    bool negative = lexer_accept(&ahead, "-");
    if (!parse_number(ahead.token, number))
        return false;
    if (negative && number->kind == NUMBER_INTEGER)
        number->bits = -number->bits;
    else if (negative)
        number->bits ^= UINT64_C(1) << (number->kind == NUMBER_F32 ? 31 : 63);
    lexer_take(&ahead);
    *lexer = ahead;
    return true;
}

uint64_t lexer_integer(struct lexer *lexer)
{
    struct number number;
    return lexer_number(lexer, &number) ? number.bits : 0;
}
