#include "similarity/padding.h"

#include <string.h>

/* What a statement is about, where that is no variable. */
enum { ANYTHING, NOTHING };

static bool is_own_name(uint16_t token)
{
    return token >= CODE_FIRST_OWN_NAME;
}

/* Whether the name before this token is no plain variable: `f(`, `Type name`, `Type<` or `p.x`. */
static bool leads_further(uint16_t token)
{
    return token == '(' || token == '<' || token == '.' || token >= CODE_FIRST_NAME;
}

/* The variable that it declares or sets, or that a head tests all by itself. What is set through a
 * pointer or a reference may be read under another name. */
static uint16_t subject_of(const struct code *code, const struct statement *statement)
{
    const uint16_t *token = code->tokens + statement->start, *end = token + statement->length;
    bool is_head = code_is_head(code, statement);
    for (token += is_head; token < end && !is_own_name(*token); token++)
        if (code_is_keyword(*token) || *token == '*' || *token == '&')
            return ANYTHING;
    if (token == end)
        return NOTHING;
    if (!is_head)
        return token + 1 == end || leads_further(token[1]) ? ANYTHING : *token;
    for (const uint16_t *other = token; other < end; other++)
        if (is_own_name(*other) && *other != *token)
            return ANYTHING;
    return *token;
}

/* A name is read by each statement that has it and is about something else. */
static void count_reads(const struct code *code, const struct statement *statement, int *reads,
                        int change)
{
    uint16_t subject = subject_of(code, statement);
    for (uint32_t i = statement->start; i < statement->start + statement->length; i++)
        if (is_own_name(code->tokens[i]) && code->tokens[i] != subject)
            reads[code->tokens[i]] += change;
}

/* It goes backwards, so that a variable which only later padding reads is found as well. */
void padding_drop(struct code *code)
{
    SCOPED_FREE int *reads = xcalloc(UINT16_MAX + 1, sizeof *reads);
    for (size_t i = 0; i < code->count; i++)
        count_reads(code, &code->statements[i], reads, 1);
    size_t first_kept = code->count;
    for (size_t i = code->count; i--;) {
        uint16_t subject = subject_of(code, &code->statements[i]);
        if (subject == ANYTHING || reads[subject])
            code->statements[--first_kept] = code->statements[i];
        else
            count_reads(code, &code->statements[i], reads, -1);
    }
    code->count -= first_kept;
    if (first_kept)
        memmove(code->statements, code->statements + first_kept,
                code->count * sizeof *code->statements);
}
