#include "scoreboard/highlight.h"

#include <string.h>

#include "base/text.h"
#include "scoreboard/html.h"
#include "similarity/lexer.h"

static const char LINE_START[] = "<i></i>";

/* A large class has millions of words, so each is compared only with those of its initial. */
static const char *const KEYWORDS['z' + 1] = {
    ['a'] = "alignas asm auto ",
    ['b'] = "bool break ",
    ['c'] = "case catch char class const constexpr continue ",
    ['d'] = "decltype default delete do double ",
    ['e'] = "else enum explicit extern ",
    ['f'] = "false float for ",
    ['g'] = "goto ",
    ['i'] = "if inline int ",
    ['l'] = "long ",
    ['n'] = "namespace new noexcept nullptr ",
    ['o'] = "operator ",
    ['p'] = "private protected public ",
    ['r'] = "reinterpret_cast return ",
    ['s'] = "short signed size_t sizeof static static_assert static_cast struct switch ",
    ['t'] = "template this throw true try typedef typename ",
    ['u'] = "union unsigned using ",
    ['v'] = "virtual void volatile ",
    ['w'] = "while ",
};

/* Every word that begins so. */
static const char *const CUDA_STARTS['z' + 1] = {
    ['_'] = "__ ",   ['a'] = "atomic ",  ['b'] = "blockDim blockIdx ", ['c'] = "cuda ",
    ['d'] = "dim3 ", ['g'] = "gridDim ", ['t'] = "threadIdx ",         ['w'] = "warpSize ",
};

static bool is_listed(const char *const table['z' + 1], const struct lexeme *word, bool whole)
{
    unsigned char initial = *word->start;
    for (const char *entry = initial <= 'z' ? table[initial] : NULL; entry && *entry;) {
        size_t same = 0;
        while (same < word->length && entry[same] == word->start[same])
            same++;
        if (entry[same] == ' ' && (!whole || same == word->length))
            return true;
        entry = strchr(entry + same, ' ') + 1;
    }
    return false;
}

/* NULL for what stays plain. */
static const char *closing_tag(const struct lexeme *token)
{
    if (token->kind == LEXEME_WORD)
        return is_listed(KEYWORDS, token, true)       ? "</b>"
               : is_listed(CUDA_STARTS, token, false) ? "</var>"
                                                      : NULL;
    return token->kind == LEXEME_COMMENT     ? "</em>"
           : token->kind == LEXEME_STRING    ? "</samp>"
           : token->kind == LEXEME_DIRECTIVE ? "</b>"
                                             : NULL;
}

static void add_text(struct buffer *page, char *text, const char *end)
{
    while (text < end) {
        char *stop = memchr(text, '\n', end - text);
        stop = stop ? stop + 1 : text + (end - text);
        char next = *stop;
        *stop = '\0';
        html_escape(page, text);
        *stop = next;
        if (stop[-1] == '\n' && next)
            buffer_add_text(page, LINE_START);
        text = stop;
    }
}

static bool is_of_word(unsigned char byte)
{
    return (unsigned)(byte | ' ') - 'a' < 26 || (unsigned)byte - '0' < 10 || byte == '_' ||
           byte > 127;
}

/* Most of a source is signs and plain words, which need no lexer. It is asked only where a
 * comment, a string, a directive or a number may start. */
static struct lexeme token_at(const char *at, const char *end)
{
    struct lexeme token = {.kind = LEXEME_WORD, .start = at};
    while (is_of_word(at[token.length]))
        token.length++;
    if (!token.length || (*at >= '0' && *at <= '9') || (*at == 'R' && at[1] == '"'))
        source_lexer_next(&(struct source_lexer){.at = at, .end = end}, &token);
    return token;
}

void highlight_source(struct buffer *page, char *source)
{
    char *written = source, *end = source + strlen(source);
    buffer_add_text(page, LINE_START);
    for (char *at = source; at < end;) {
        if (!is_of_word(*at) && *at != '/' && *at != '"' && *at != '\'' && *at != '#') {
            at++;
            continue;
        }
        struct lexeme token = token_at(at, end);
        const char *closing = closing_tag(&token);
        if (closing) {
            add_text(page, written, at);
            buffer_add(page, "<", 1);
            buffer_add_text(page, closing + strlen("</"));
            add_text(page, at, written = at + token.length);
            buffer_add_text(page, closing);
        }
        at += token.length;
    }
    add_text(page, written, end);
}

/* A comment or a string may span lines. Its element then ends with each, and begins anew. */
void highlight_lines(struct buffer *page, char *source, int64_t first, int64_t last)
{
    SCOPED_BUFFER struct buffer all = {0};
    highlight_source(&all, source);
    const char *open = NULL; /* the name of such an element, up to its > */
    char *rest = all.data;
    for (int64_t number = 1; rest && text_starts(rest, LINE_START) && number <= last; number++) {
        const char *line = strsep(&rest, "\n") + strlen(LINE_START), *carried = open;
        const char *tag = strrchr(line, '<');
        if (tag)
            open = tag[1] == '/' ? NULL : tag + 1;
        if (number < first)
            continue;
        buffer_printf(page, "<span>%s", LINE_START);
        if (carried)
            buffer_printf(page, "<%.*s>", (int)strcspn(carried, ">"), carried);
        buffer_add_text(page, line);
        if (open)
            buffer_printf(page, "</%.*s>", (int)strcspn(open, ">"), open);
        buffer_add_text(page, "</span>");
    }
}
