#include "similarity/code.h"

#include <fnmatch.h>
#include <string.h>

#include "base/fingerprint.h"
#include "similarity/lexer.h"

/* Signs are their own ASCII codes. */
enum { NUMBER = 128, STRING, ROUTINE, FIRST_KEPT };
enum { HEAD_COUNT = 4 };

/* Words that cannot be renamed. The first HEAD_COUNT start a head. */
static const char *const KEPT[] = {
    "if",       "for",     "while",      "switch",     "return",        "break",
    "continue", "sizeof",  "template",   "struct",     "threadIdx",     "blockIdx",
    "blockDim", "gridDim", "__global__", "__device__", "__syncthreads", "__shared__",
};

static const char *const DROPPED[] = {
    "const", "constexpr",    "static",          "inline", "volatile", "typename",
    "class", "__restrict__", "__forceinline__", "std",    "else",     "do",
};

/* Every CUDA program allocates, copies, waits, frees and prints, and in much the same words. */
static const char *const ROUTINES[] = {
    "cudaMalloc",
    "cudaMallocAsync",
    "cudaMallocHost",
    "cudaMallocManaged",
    "cudaMemcpy",
    "cudaMemcpyAsync",
    "cudaMemset",
    "cudaMemsetAsync",
    "cudaFree",
    "cudaFreeAsync",
    "cudaFreeHost",
    "cudaDeviceSynchronize",
    "cudaStreamSynchronize",
    "cudaGetLastError",
    "cudaPeekAtLastError",
    "printf",
    "fprintf",
    "cout",
    "cerr",
    "assert",
};

/* These are names like any other, since an alias can stand for them, but never a variable's. */
static const char *const BUILT_IN[CODE_FIRST_OWN_NAME - CODE_FIRST_NAME] = {
    "void",   "bool",   "char",    "short",    "int",      "long",    "unsigned", "float",
    "double", "size_t", "uint8_t", "uint32_t", "uint64_t", "int64_t", "true",     "false",
};

struct reader {
    struct code *code;
    bool is_open;    /* the last statement takes further tokens */
    bool is_routine; /* it has one of ROUTINES */
    int depth;       /* of its round brackets */
    enum { IN_CODE, IN_DEFINE, IN_OTHER_DIRECTIVE } place;
};

bool code_is_source(const char *path)
{
    return !fnmatch("*.@(cu|cuh|c|cc|cpp|cxx|h|hh|hpp|inl)", path, FNM_EXTMATCH | FNM_CASEFOLD);
}

static int find_word(const struct lexeme *token, const char *const *words, int count)
{
    for (int i = 0; i < count; i++)
        if (*words[i] == *token->start && !strncmp(words[i], token->start, token->length) &&
            !words[i][token->length])
            return i;
    return -1;
}

/* 0 for a token that is left out. Colons go with `std`. */
static uint16_t value_of(const struct lexeme *token)
{
    if (token->kind == LEXEME_SIGN)
        return strchr("{}:", *token->start) ? 0 : *token->start;
    if (token->kind != LEXEME_WORD)
        return token->kind == LEXEME_NUMBER ? NUMBER : STRING;
    int kept = find_word(token, KEPT, COUNT(KEPT));
    if (kept >= 0)
        return FIRST_KEPT + kept;
    if (find_word(token, DROPPED, COUNT(DROPPED)) >= 0)
        return 0;
    if (find_word(token, ROUTINES, COUNT(ROUTINES)) >= 0)
        return ROUTINE;
    int built_in = find_word(token, BUILT_IN, COUNT(BUILT_IN));
    if (built_in >= 0)
        return CODE_FIRST_NAME + built_in;
    uint64_t hash = fingerprint_bytes(FINGERPRINT_START, token->start, token->length);
    return CODE_FIRST_OWN_NAME + hash % (UINT16_MAX + 1 - CODE_FIRST_OWN_NAME);
}

bool code_is_head(const struct code *code, const struct statement *statement)
{
    uint16_t first = code->tokens[statement->start];
    return first >= FIRST_KEPT && first < FIRST_KEPT + HEAD_COUNT;
}

bool code_is_keyword(uint16_t token)
{
    return token >= FIRST_KEPT && token < CODE_FIRST_NAME;
}

static void drop_if_routine(struct reader *reader)
{
    reader->code->count -= reader->is_routine;
    reader->is_routine = false;
}

static void add_token(struct reader *reader, uint16_t value, const struct lexeme *token)
{
    struct code *code = reader->code;
    if (!reader->is_open) {
        if (value == ';')
            return;
        drop_if_routine(reader);
        *ARRAY_ADD(code->statements, code->count) = (struct statement){
            .start = code->token_count, .file = code->paths.count - 1, .line = token->line};
        reader->depth = 0;
    }
    struct statement *statement = &code->statements[code->count - 1];
    *ARRAY_ADD(code->tokens, code->token_count) = value;
    statement->length++;
    statement->last_line = token->last_line;
    reader->depth += (value == '(') - (value == ')');
    reader->is_routine |= value == ROUTINE;
    reader->is_open =
        reader->depth > 0 || !(value == ';' || (value == ')' && code_is_head(code, statement)));
}

static void take(struct reader *reader, const struct lexeme *token)
{
    if (token->starts_line && reader->place != IN_CODE) {
        reader->is_open &= reader->place != IN_DEFINE;
        reader->place = IN_CODE;
    }
    if (token->kind == LEXEME_DIRECTIVE) {
        bool defines = memmem(token->start, token->length, "define", strlen("define"));
        reader->place = defines ? IN_DEFINE : IN_OTHER_DIRECTIVE;
        reader->is_open &= !defines;
    } else if (token->kind != LEXEME_COMMENT && reader->place != IN_OTHER_DIRECTIVE) {
        uint16_t value = value_of(token);
        if (value)
            add_token(reader, value, token);
        else if (*token->start == '{' || *token->start == '}')
            reader->is_open = false;
    }
}

void code_add_file(struct code *code, const char *path, const char *text, size_t length)
{
    list_add(&code->paths, path);
    struct reader reader = {.code = code};
    struct source_lexer lexer = {.at = text, .end = text + length};
    for (struct lexeme token; source_lexer_next(&lexer, &token);)
        take(&reader, &token);
    drop_if_routine(&reader);
}

void code_free(struct code *code)
{
    list_free(&code->paths);
    free(code->statements);
    free(code->tokens);
    *code = (struct code){0};
}
