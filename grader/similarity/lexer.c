#include "similarity/lexer.h"

#include <ctype.h>
#include <string.h>

enum { MOST_RAW_DELIMITER = 16 };

static bool is_of_word(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$' || byte & 0x80;
}

/* The compiler takes a lone carriage return for one too, although no page counts it. */
static bool is_line_end(char byte)
{
    return byte == '\n' || byte == '\r';
}

static bool comes(const char *at, const char *end, const char *text)
{
    return *at == *text && (size_t)(end - at) >= strlen(text) && !memcmp(at, text, strlen(text));
}

/* The length of a backslash with the line's end that it cancels, or 0. */
static int splice_at(const char *at, const char *end)
{
    return comes(at, end, "\\\n") ? 2 : comes(at, end, "\\\r\n") ? 3 : 0;
}

static const char *past(const char *at, const char *end, const char *text, size_t length)
{
    const char *found = memmem(at, end - at, text, length);
    return found ? found + length : end;
}

static const char *word_end(const char *at, const char *end)
{
    while (at < end && is_of_word(*at))
        at++;
    return at;
}

static const char *line_end(const char *at, const char *end)
{
    while (at < end && !is_line_end(*at))
        at += splice_at(at, end) ? splice_at(at, end) : 1;
    return at;
}

/* A quote that is never closed, as in the text of an #error, ends with its line. */
static const char *string_end(const char *at, const char *end)
{
    char quote = *at++;
    while (at < end && *at != quote && !is_line_end(*at))
        at += splice_at(at, end) ? splice_at(at, end) : 1 + (*at == '\\' && at + 1 < end);
    return at + (at < end && *at == quote);
}

/* `at` is the quote of R"x(...)x". */
static const char *raw_string_end(const char *at, const char *end)
{
    char closing[MOST_RAW_DELIMITER + 2] = ")";
    const char *bracket = word_end(at + 1, end);
    size_t length = bracket - (at + 1);
    if (bracket == end || *bracket != '(' || length > MOST_RAW_DELIMITER)
        return string_end(at, end);
    memcpy(closing + 1, at + 1, length);
    closing[length + 1] = '"';
    return past(bracket, end, closing, length + 2);
}

static const char *number_end(const char *at, const char *end)
{
    for (at++; at < end; at++) {
        bool is_exponent = (*at == '+' || *at == '-') && strchr("eEpP", at[-1]);
        bool is_separator = *at == '\'' && at + 1 < end && is_of_word(at[1]);
        if (!is_of_word(*at) && *at != '.' && !is_exponent && !is_separator)
            break;
    }
    return at;
}

static const char *directive_end(const char *at, const char *end)
{
    for (at++; at < end && isblank((unsigned char)*at);)
        at++;
    return word_end(at, end);
}

/* Sets the token's kind, and returns its end. */
static const char *read_token(struct lexeme *token, const char *end)
{
    const char *at = token->start;
    token->kind = LEXEME_COMMENT;
    if (comes(at, end, "//"))
        return line_end(at, end);
    if (comes(at, end, "/*"))
        return past(at + 2, end, "*/", 2);
    token->kind = LEXEME_DIRECTIVE;
    if (*at == '#' && token->starts_line)
        return directive_end(at, end);
    token->kind = LEXEME_NUMBER;
    if (isdigit((unsigned char)at[*at == '.' && at + 1 < end]))
        return number_end(at, end);
    token->kind = LEXEME_STRING;
    if (*at == '"' || *at == '\'')
        return string_end(at, end);
    if (comes(at, end, "R\""))
        return raw_string_end(at + 1, end);
    token->kind = is_of_word(*at) ? LEXEME_WORD : LEXEME_SIGN;
    return token->kind == LEXEME_WORD ? word_end(at, end) : at + 1;
}

static void skip_space(struct source_lexer *lexer)
{
    static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
    while (lexer->at < lexer->end) {
        int splice = splice_at(lexer->at, lexer->end);
        lexer->newlines += splice || *lexer->at == '\n';
        lexer->is_within_line &= !is_line_end(*lexer->at);
        if (splice)
            lexer->at += splice;
        else if (comes(lexer->at, lexer->end, BYTE_ORDER_MARK))
            lexer->at += strlen(BYTE_ORDER_MARK);
        else if (isspace((unsigned char)*lexer->at))
            lexer->at++;
        else
            break;
    }
}

bool source_lexer_next(struct source_lexer *lexer, struct lexeme *token)
{
    skip_space(lexer);
    if (lexer->at == lexer->end)
        return false;
    *token = (struct lexeme){
        .start = lexer->at, .line = lexer->newlines + 1, .starts_line = !lexer->is_within_line};
    const char *end = read_token(token, lexer->end);
    for (; lexer->at < end; lexer->at++)
        lexer->newlines += *lexer->at == '\n';
    token->length = end - token->start;
    token->last_line = lexer->newlines + 1;
    lexer->is_within_line |= token->kind != LEXEME_COMMENT;
    return true;
}
