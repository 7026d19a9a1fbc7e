#include "base/sheet.h"

#include <csv.h>
#include <ctype.h>
#include <string.h>

#include "base/files.h"
#include "base/text.h"

enum { MAX_FILE_BYTES = 64 << 20 };

static const char BOM[] = "\xEF\xBB\xBF", NO_BREAK_SPACE[] = "\xC2\xA0";

struct reader {
    struct sheet *sheet;
    struct sheet_row row;
    bool row_has_text;
};

static size_t space_at(const char *text, size_t length)
{
    if (length && isspace((unsigned char)*text))
        return 1;
    return length >= 2 && memcmp(text, NO_BREAK_SPACE, 2) == 0 ? 2 : 0;
}

static void take_cell(void *bytes, size_t length, void *context)
{
    struct reader *reader = context;
    const char *text = length ? bytes : "";
    size_t start = 0, end = 0;
    for (size_t at = 0, space; at < length; at += space ? space : 1) {
        space = space_at(text + at, length - at);
        if (!space) {
            start = end ? start : at;
            end = at + 1;
        }
    }
    list_addf(&reader->row.cells, "%.*s", (int)(end - start), text + start);
    reader->row_has_text |= end > 0;
}

static void take_row(int terminator, void *context)
{
    (void)terminator;
    struct reader *reader = context;
    if (reader->row_has_text)
        *ARRAY_ADD(reader->sheet->rows, reader->sheet->count) = reader->row;
    else
        list_free(&reader->row.cells);
    *reader = (struct reader){.sheet = reader->sheet};
}

static int is_blank(unsigned char c)
{
    return c == ' ';
}

/* Feeds libcsv a line at a time, since it counts none. Returns the line of a row that never ends
 * because a quote is left open, or 0. */
static int parse(const char *text, struct sheet *sheet)
{
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, sheet->delimiter);
    csv_set_space_func(&parser, is_blank);
    struct reader reader = {.sheet = sheet};
    for (int line = 1; *text; line++) {
        if (!reader.row.line)
            reader.row.line = line;
        size_t length = strcspn(text, "\r\n");
        csv_parse(&parser, text, length, take_cell, take_row, &reader);
        csv_parse(&parser, "\n", 1, take_cell, take_row, &reader);
        text += length;
        text += text_starts(text, "\r\n") ? 2 : *text != '\0';
    }
    csv_free(&parser);
    list_free(&reader.row.cells);
    return reader.row.line;
}

static void free_rows(struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->count; i++)
        list_free(&sheet->rows[i].cells);
    free(sheet->rows);
    sheet->rows = NULL;
    sheet->count = 0;
}

/* The right delimiter splits the header, and the rows into as many cells as their neighbours. */
static char choose_delimiter(const char *text)
{
    char best = ',';
    size_t most = 0;
    for (const char *delimiter = ",;\t"; *delimiter; delimiter++) {
        struct sheet trial = {.delimiter = *delimiter};
        parse(text, &trial);
        size_t merit = 0;
        for (size_t i = 0; i < trial.count; i++) {
            size_t cells = trial.rows[i].cells.count;
            merit += cells > 1 ? 1 + (i && cells == trial.rows[i - 1].cells.count) : 0;
        }
        free_rows(&trial);
        if (merit > most) {
            most = merit;
            best = *delimiter;
        }
    }
    return best;
}

int sheet_read(const char *path, struct sheet *sheet, struct error *err)
{
    *sheet = (struct sheet){.path = xstrdup(path)};
    SCOPED_BUFFER struct buffer content = {0};
    if (file_read(path, MAX_FILE_BYTES, &content, err))
        return -1;
    const char *text = buffer_text(&content);
    if (!text_is_utf8(text, content.length))
        return error_set(err, "cannot read '%s': it is not UTF-8 text; save it as \"CSV UTF-8\"",
                         path);
    sheet->bom = text_starts(text, BOM);
    sheet->crlf = strstr(text, "\r\n") != NULL;
    text += sheet->bom ? strlen(BOM) : 0;
    sheet->delimiter = choose_delimiter(text);
    int open_line = parse(text, sheet);
    if (open_line)
        return error_set(err, "%s:%d: a quotation mark is never closed", path, open_line);
    return 0;
}

void sheet_free(struct sheet *sheet)
{
    free_rows(sheet);
    free(sheet->path);
    *sheet = (struct sheet){0};
}

static const char *next_letter(const char *text)
{
    while (*text && isascii(*text) && !isalnum((unsigned char)*text))
        text++;
    return text;
}

static bool same_heading(const char *a, const char *b)
{
    for (; *(a = next_letter(a)) && *(b = next_letter(b)); a++, b++)
        if (tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return false;
    return !*a && !*next_letter(b);
}

int sheet_column(const struct sheet_row *header, const char *headings)
{
    SCOPED_LIST struct list wanted = {0};
    list_split(&wanted, headings, "|");
    for (size_t i = 0; i < wanted.count; i++)
        for (size_t column = 0; column < header->cells.count; column++)
            if (same_heading(header->cells.items[column], wanted.items[i]))
                return (int)column;
    return -1;
}

const char *sheet_cell(const struct sheet_row *row, int column)
{
    return column >= 0 && (size_t)column < row->cells.count ? row->cells.items[column] : "";
}
