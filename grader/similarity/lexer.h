/* Cuts CUDA C++ into tokens. It takes any bytes, needs no code that compiles, and expands no
 * macro. What lies between two tokens is white space. */
#ifndef CUGRADE_SIMILARITY_LEXER_H
#define CUGRADE_SIMILARITY_LEXER_H

#include <stdbool.h>
#include <stddef.h>

enum lexeme_kind {
    LEXEME_COMMENT,
    LEXEME_DIRECTIVE, /* from # to the end of its word, as in `#define`; the rest is tokens */
    LEXEME_WORD,      /* a name or a keyword */
    LEXEME_NUMBER,
    LEXEME_STRING, /* or a character */
    LEXEME_SIGN,   /* one byte of an operator or of punctuation */
};

struct lexeme {
    enum lexeme_kind kind;
    const char *start;
    size_t length;
    int line, last_line; /* from 1 */
    bool starts_line;    /* no token but comments precedes it on its line, nor a backslash */
};

/* Start with {text, text + length}. */
struct source_lexer {
    const char *at, *end;
    int newlines;
    bool is_within_line;
};

/* False at the end of the text. */
bool source_lexer_next(struct source_lexer *lexer, struct lexeme *token);

#endif
