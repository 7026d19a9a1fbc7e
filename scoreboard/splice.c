#include "scoreboard/splice.h"

#include <csv.h>
#include <string.h>

#include "base/text.h"

static void seek_line(struct splice *splice, int line)
{
    for (; splice->line < line && *splice->cursor; splice->line++) {
        const char *end = splice->cursor + strcspn(splice->cursor, "\r\n");
        splice->cursor = end + (text_starts(end, "\r\n") ? 2 : *end != '\0');
    }
}

static void copy_until(struct splice *splice, const char *end)
{
    buffer_add(splice->copy, splice->copied, end - splice->copied);
    splice->copied = end;
}

static void note_end(void *bytes, size_t length, void *ended)
{
    (void)bytes;
    (void)length;
    *(bool *)ended = true;
}

/* Where a cell ends is for libcsv to say, since it is libcsv that read the sheet. */
static const char *cell_end(const char *start, char delimiter)
{
    const char *at = start + strspn(start, " ");
    if (*at == delimiter || strchr("\r\n", *at))
        return at;
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, delimiter);
    bool ended = false;
    while (*at && csv_parse(&parser, at, 1, note_end, NULL, &ended) && !ended)
        at++;
    csv_free(&parser);
    return at;
}

void splice_begin(struct splice *splice, const struct sheet *sheet, const struct sheet_row *header,
                  struct buffer *copy)
{
    *splice = (struct splice){.sheet = sheet, .copy = copy, .copied = sheet->text, .line = 1};
    splice->cursor = splice->copied + (sheet->bom ? 3 : 0);
    copy_until(splice, splice->cursor);
    seek_line(splice, header->line);
    splice->copied = splice->cursor;
}

static void add_cell(struct buffer *copy, const char *text, char delimiter)
{
    if (!strchr(text, delimiter) && !strpbrk(text, "\"\r\n")) {
        buffer_add_text(copy, text);
        return;
    }
    size_t room = csv_write(NULL, 0, text, strlen(text));
    SCOPED_FREE char *quoted = xcalloc(room, 1);
    buffer_add(copy, quoted, csv_write(quoted, room, text, strlen(text)));
}

void splice_cell(struct splice *splice, const struct sheet_row *row, int column, const char *text)
{
    char delimiter = splice->sheet->delimiter;
    if (splice->line != row->line)
        splice->added_cells = 0;
    seek_line(splice, row->line);
    const char *start = splice->cursor, *end = cell_end(start, delimiter);
    for (; column && *end == delimiter; column--) {
        start = end + 1;
        end = cell_end(start, delimiter);
    }
    /* What is left of `column` is how many cells the row is short. */
    copy_until(splice, column ? end : start);
    for (; splice->added_cells < column; splice->added_cells++)
        buffer_add(splice->copy, &delimiter, 1);
    add_cell(splice->copy, text, delimiter);
    splice->copied = end;
}

void splice_finish(struct splice *splice)
{
    buffer_add_text(splice->copy, splice->copied);
}
