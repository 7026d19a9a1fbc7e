#include "compile/recode.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

#include "base/encoding.h"
#include "base/files.h"
#include "base/text.h"

/* A larger file is a generated table, and is not worth holding in memory. */
enum { MOST_BYTES = 8 << 20 };

static const char SOURCES[] = "*.@(cu|cuh|c|cc|cpp|cxx|h|hh|hpp|inc|inl)";
static const char MAKEFILES[] = "@(makefile|gnumakefile|*.mk)";

/* Whether a line ends in a backslash that may be the second half of a character. */
static bool may_join_lines(const char *text)
{
    for (const char *at = text; (at = strchr(at, '\\')); at++)
        if (at > text && !isascii(at[-1]) && strchr("\r\n", at[1 + strspn(at + 1, " \t")]))
            return true;
    return false;
}

/* The characters that open and close comments and strings are never half of another. */
static bool is_ascii_but_for_comments(const char *text)
{
    for (char quote = 0; *text; text++) {
        if (!isascii(*text) || text_starts(text, "R\"("))
            return false;
        if (*text == '\\' && text[1] && isascii(text[1]))
            text++;
        else if (quote)
            quote = *text == quote || *text == '\n' ? '\0' : quote;
        else if (*text == '"' || *text == '\'')
            quote = *text;
        else if (text_starts(text, "//"))
            text += strcspn(text, "\r\n") - 1;
        else if (text_starts(text, "/*") && strstr(text + 2, "*/"))
            text = strstr(text + 2, "*/") + 1;
    }
    return true;
}

static bool compiles_as_meant(const char *name, const struct buffer *bytes)
{
    const char *text = bytes->data + text_bom_length(bytes->data, bytes->length);
    return strlen(bytes->data) == bytes->length && !may_join_lines(text) &&
           (path_is_named(name, MAKEFILES) || is_ascii_but_for_comments(text));
}

int recode_file(const char *folder, const char *name, const char *encoding, char **doubt,
                struct error *err)
{
    SCOPED_FREE char *path = path_join(folder, name);
    SCOPED_BUFFER struct buffer bytes = {0}, text = {0};
    if (file_read_start(path, MOST_BYTES + 1, &bytes, err))
        return -1;
    if (bytes.length > MOST_BYTES || text_is_utf8(bytes.data, bytes.length))
        return 0;
    bool decoded = encoding_decode(bytes.data, bytes.length, encoding, &text);
    /* Windows-1252 takes a file in Big5 without complaint, and leaves its backslashes. */
    if (!*doubt && (decoded ? may_join_lines(text.data) : !compiles_as_meant(name, &bytes))) {
        SCOPED_FREE char *why = encoding_complaint(bytes.data, bytes.length, encoding);
        SCOPED_FREE char *words = xasprintf("%s %s", name, why);
        *doubt = text_from_bytes(words, strlen(words));
    }
    return decoded ? file_write(path, text.data, text.length, err) : 0;
}

/* What names the file is about to be UTF-8, so the file needs that name too. */
static int add_decoded_name(const char *folder, const char *name, const char *encoding,
                            struct error *err)
{
    SCOPED_BUFFER struct buffer text = {0};
    if (text_is_utf8(name, strlen(name)) || !encoding_decode(name, strlen(name), encoding, &text))
        return 0;
    SCOPED_FREE char *from = path_join(folder, name), *to = path_join(folder, text.data);
    bool fits = strlen(path_name(to)) <= NAME_MAX;
    return !fits || file_exists(to) ? 0 : file_copy(from, to, err);
}

int recode_folder(const char *folder, const char *encoding, char **doubt, struct error *err)
{
    SCOPED_LIST struct list files = {0};
    if (folder_walk(folder, &files, err))
        return -1;
    for (size_t i = 0; i < files.count; i++) {
        const char *name = files.items[i];
        bool is_text = path_is_named(name, SOURCES) || path_is_named(name, MAKEFILES);
        if (is_text && (recode_file(folder, name, encoding, doubt, err) ||
                        add_decoded_name(folder, name, encoding, err)))
            return -1;
    }
    return 0;
}
