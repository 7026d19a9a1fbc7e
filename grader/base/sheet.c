#include "base/sheet.h"

#include <csv.h>
#include <string.h>

#include "base/encoding.h"
#include "base/files.h"
#include "base/text.h"

enum { MAX_FILE_BYTES = 64 << 20 };

static const char ZIP[] = "PK\3\4", OLD_EXCEL[] = "\xD0\xCF\x11\xE0";

struct reader {
    struct sheet *sheet;
    struct sheet_row row;
    bool row_has_text;
};

static void take_cell(void *bytes, size_t length, void *context)
{
    struct reader *reader = context;
    SCOPED_FREE char *text = text_from_bytes(bytes, length);
    SCOPED_FREE char *cell = text_trim(text);
    list_add(&reader->row.cells, cell);
    reader->row_has_text |= *cell != '\0';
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

static int read_text(struct sheet *sheet, const char *encoding, struct error *err)
{
    SCOPED_BUFFER struct buffer bytes = {0}, text = {0};
    if (file_read(sheet->path, MAX_FILE_BYTES, &bytes, err))
        return -1;
    const char *start = buffer_text(&bytes);
    if (text_starts(start, ZIP) || text_starts(start, OLD_EXCEL))
        return error_set(err,
                         "cannot read '%s': it is a workbook (such as .xlsx, .xls or .ods) or "
                         "another archive, not a CSV file; open it in the spreadsheet, and save it "
                         "as \"CSV UTF-8\"",
                         sheet->path);
    if (!encoding_decode(start, bytes.length, encoding, &text)) {
        SCOPED_FREE char *why = encoding_complaint(start, bytes.length, encoding);
        return error_set(err, "cannot read '%s': it %s", sheet->path, why);
    }
    sheet->text = buffer_take(&text);
    return 0;
}

int sheet_read(const char *path, const char *encoding, struct sheet *sheet, struct error *err)
{
    *sheet = (struct sheet){.path = xstrdup(path)};
    if (read_text(sheet, encoding, err))
        return -1;
    const char *text = sheet->text;
    size_t bom = text_bom_length(text, strlen(text));
    sheet->bom = bom > 0;
    sheet->crlf = strstr(text, "\r\n") != NULL;
    text += bom;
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
    free(sheet->text);
    *sheet = (struct sheet){0};
}

const char *sheet_cell(const struct sheet_row *row, int column)
{
    return column >= 0 && (size_t)column < row->cells.count ? row->cells.items[column] : "";
}
