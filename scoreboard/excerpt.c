#include "scoreboard/excerpt.h"

#include <string.h>

#include "base/list.h"
#include "base/paths.h"
#include "base/text.h"

static bool names_line(const char *detail, const char *file, int number)
{
    for (const char *at = detail; *file && (at = strstr(at, file));) {
        at += strlen(file);
        if ((*at == ':' || *at == '(') && strtol(at + 1, NULL, 10) == number)
            return true;
    }
    return false;
}

/* *in_comment carries a block comment from one line to the next. */
static bool has_sign(const char *at, const char *end, const struct list *signs, bool *in_comment)
{
    bool found = false;
    for (; at < end && (*in_comment || !text_starts(at, "//")); at++) {
        if (text_starts(at, *in_comment ? "*/" : "/*")) {
            *in_comment = !*in_comment;
            at++;
        }
        for (size_t i = 0; !*in_comment && i < signs->count; i++)
            found |= *at == *signs->items[i] && text_starts(at, signs->items[i]);
    }
    return found;
}

struct excerpt excerpt_find(const char *path, const char *source, const char *signs,
                            const char *detail)
{
    struct excerpt excerpt = {0};
    SCOPED_LIST struct list words = {0};
    list_split(&words, signs, " ");
    bool in_comment = false;
    for (int number = 1; *source; number++) {
        const char *end = strchrnul(source, '\n');
        bool is_wanted = has_sign(source, end, &words, &in_comment) ||
                         names_line(detail, path_name(path), number);
        if (is_wanted && excerpt.count < EXCERPT_MOST_LINES)
            excerpt.lines[excerpt.count++] = (struct excerpt_line){number, source, end - source};
        else
            excerpt.left_out += is_wanted;
        source = end + (*end != '\0');
    }
    return excerpt;
}
