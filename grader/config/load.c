/* config_load by way of inih. */
#include "config/config.h"

#include <ctype.h>
#include <ini.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/files.h"
#include "base/text.h"

enum { MAX_FILE_BYTES = 1 << 20 };

struct reader {
    struct config *config;
    const char *rest;
    char *text; /* the whole of the line that inih has */
    int line, lines_taken;
    bool failed;
    struct error *err;
};

static const char *trim_start(const char *text)
{
    return text + strspn(text, " \t");
}

/* inih reports neither line numbers nor sections that have no keys, so both are noted here. */
static int note_section(struct reader *reader, const char *line)
{
    const char *name = trim_start(line + 1), *end = strchr(name, ']');
    if (line[0] != '[' || !end)
        return 0;
    const char *rest = trim_start(end + 1);
    if (!strchr("#;\n", *rest))
        return section_error(reader->config, reader->line, reader->err,
                             "'%.*s' follows a [section]; give it a line of its own",
                             (int)strcspn(rest, "\n"), rest);
    while (end > name && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    SCOPED_FREE char *copy = xasprintf("%.*s", (int)(end - name), name);
    return config_add_section(reader->config, copy, reader->line, reader->err);
}

/* Moves on to the next line, and returns the one that is passed, without its indentation. */
static char *take_line(struct reader *reader)
{
    const char *start = trim_start(reader->rest);
    int length = (int)strcspn(start, "\r\n");
    const char *end = start + length;
    reader->rest = end + (text_starts(end, "\r\n") ? 2 : *end != '\0');
    reader->lines_taken++;
    return xasprintf("%.*s", *start == '#' || *start == ';' ? 0 : length, start);
}

/* As a long signature is written. */
static bool goes_on(const char *text)
{
    if (strncasecmp(text, "function", strlen("function")) != 0)
        return false;
    const char *comma = strrchr(text, ',');
    int depth = 0;
    for (; *text; text++)
        depth += (*text == '(') - (*text == ')');
    return depth > 0 && comma && !*trim_start(comma + 1);
}

/* inih has room for a short line only, and would take indentation for the continuation of a value.
 * It gets enough to find the key. */
static char *next_line(char *line, int size, void *stream)
{
    struct reader *reader = stream;
    if (reader->failed || !*reader->rest)
        return NULL;
    free(reader->text);
    reader->text = take_line(reader);
    reader->line = reader->lines_taken;
    while (goes_on(reader->text) && *reader->rest) {
        SCOPED_FREE char *first = reader->text;
        SCOPED_FREE char *next = take_line(reader);
        reader->text = xasprintf("%s %s", first, next);
    }
    snprintf(line, size, "%.*s\n", size - 2, reader->text);
    reader->failed = note_section(reader, line);
    return reader->failed ? NULL : line;
}

/* In words for people, "Homework #3" has no comment. */
static bool is_comment(const char *text, bool is_prose)
{
    return *text == ';' || (*text == '#' && !(is_prose && isdigit((unsigned char)text[1])));
}

/* The value that the rest of a line holds, without quotation marks or a comment. */
static char *bare_value(const char *rest, bool is_prose)
{
    SCOPED_FREE char *value = xasprintf("%.*s", (int)strcspn(rest, "\r\n"), rest);
    const char *closing = *value == '"' || *value == '\'' ? value : NULL;
    while (closing && (closing = strchr(closing + 1, *value)))
        if (strchr("#;", *trim_start(closing + 1)))
            return xasprintf("%.*s", (int)(closing - value - 1), value + 1);
    for (char *c = value; *c; c++) {
        bool stands_apart = c == value ? strchr(" \t", c[1]) : strchr(" \t", c[-1]);
        if (stands_apart && is_comment(c, is_prose)) {
            *c = '\0';
            break;
        }
    }
    return text_trim(value);
}

/* The value is taken from the file's own line: inih ends it at " ;", even within quotes. */
static int take_setting(void *stream, const char *section, const char *key, const char *value)
{
    (void)section;
    (void)value;
    struct reader *reader = stream;
    const char *sign = reader->text + strcspn(reader->text, "=:\r\n");
    bool is_prose = strcasecmp(key, "title") == 0 || strcasecmp(key, "timing") == 0;
    SCOPED_FREE char *bare =
        bare_value(trim_start(sign + (*sign == '=' || *sign == ':')), is_prose);
    reader->failed = config_add_setting(reader->config, key, bare, reader->line, reader->err);
    return !reader->failed;
}

/* Of a file that is not UTF-8. */
static int first_bad_line(const struct buffer *content)
{
    int line = 1;
    for (const char *start = content->data, *end;
         (end = strchr(start, '\n')) && text_is_utf8(start, end - start); start = end + 1)
        line++;
    return line;
}

int config_load(const char *path, struct config *config, struct error *err)
{
    *config = (struct config){.path = xstrdup(path)};
    SCOPED_BUFFER struct buffer content = {0};
    if (file_read(path, MAX_FILE_BYTES, &content, err))
        return -1;
    if (!text_is_utf8(content.data, content.length))
        return section_error(config, first_bad_line(&content), err,
                             "the line is not UTF-8 text; save the file as UTF-8");
    /* Text that is copied from a web page brings other spaces along, and no editor shows them. */
    SCOPED_FREE char *text = text_with_plain_spaces(buffer_text(&content));
    struct reader reader = {.config = config, .rest = text, .err = err};
    int bad_line = ini_parse_stream(next_line, &reader, take_setting, &reader);
    free(reader.text);
    if (bad_line && (!reader.failed || bad_line < reader.line))
        return section_error(config, bad_line, err, "expected [section] or key = value");
    return reader.failed ? -1 : 0;
}
