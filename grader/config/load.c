/* config_load by way of inih. */
#include "config/config.h"

#include <ini.h>
#include <stdio.h>
#include <string.h>

#include "base/files.h"
#include "base/text.h"

enum { MAX_FILE_BYTES = 1 << 20 };

struct reader {
    struct config *config;
    const char *rest;
    int line;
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
    while (end > name && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    SCOPED_FREE char *copy = xasprintf("%.*s", (int)(end - name), name);
    return config_add_section(reader->config, copy, reader->line, reader->err);
}

/* Indentation is dropped, since inih would take it for the continuation of a value. */
static char *next_line(char *line, int size, void *stream)
{
    struct reader *reader = stream;
    if (reader->failed || !*reader->rest)
        return NULL;
    const char *start = trim_start(reader->rest);
    int length = (int)strcspn(start, "\r\n");
    const char *end = start + length;
    reader->rest = end + (text_starts(end, "\r\n") ? 2 : *end != '\0');
    reader->line++;
    if (*start == '#' || *start == ';')
        length = 0;
    if (snprintf(line, size, "%.*s\n", length, start) >= size)
        reader->failed = section_error(reader->config, reader->line, reader->err,
                                       "the line is longer than %d bytes", size - 2);
    else
        reader->failed = note_section(reader, line);
    return reader->failed ? NULL : line;
}

/* inih strips a trailing "; comment". People also write "# comment", and quote their values. */
static char *bare_value(const char *value)
{
    size_t length = strlen(value);
    const char *closing = *value == '"' || *value == '\'' ? strrchr(value + 1, *value) : NULL;
    if (closing && strchr("#", *trim_start(closing + 1)))
        return xasprintf("%.*s", (int)(closing - value - 1), value + 1);
    for (size_t i = 1; i < length; i++)
        if (value[i] == '#' && strchr(" \t", value[i - 1]))
            length = i;
    while (length && strchr(" \t", value[length - 1]))
        length--;
    return xasprintf("%.*s", (int)length, value);
}

static int take_setting(void *stream, const char *section, const char *key, const char *value)
{
    (void)section;
    struct reader *reader = stream;
    SCOPED_FREE char *bare = bare_value(value ? value : "");
    reader->failed = config_add_setting(reader->config, key, bare, reader->line, reader->err);
    return !reader->failed;
}

/* Text that is copied from a web page brings them along, and no editor shows them. */
static void replace_no_break_spaces(char *text)
{
    char *kept = text;
    for (const char *c = text; *c; c++) {
        bool is_space = text_starts(c, "\xC2\xA0");
        *kept++ = is_space ? ' ' : *c;
        c += is_space;
    }
    *kept = '\0';
}

int config_load(const char *path, struct config *config, struct error *err)
{
    *config = (struct config){.path = xstrdup(path)};
    SCOPED_BUFFER struct buffer content = {0};
    if (file_read(path, MAX_FILE_BYTES, &content, err))
        return -1;
    if (!text_is_utf8(content.data, content.length))
        return error_set(err, "cannot read '%s': it is not UTF-8 text; save it as UTF-8", path);
    replace_no_break_spaces(content.data);

    struct reader reader = {.config = config, .rest = content.data, .err = err};
    if (text_starts(reader.rest, "\xEF\xBB\xBF"))
        reader.rest += 3;
    int bad_line = ini_parse_stream(next_line, &reader, take_setting, &reader);
    if (bad_line && (!reader.failed || bad_line < reader.line))
        return section_error(config, bad_line, err, "expected [section] or key = value");
    return reader.failed ? -1 : 0;
}
