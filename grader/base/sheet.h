/* A CSV file as a spreadsheet or a platform saves it. (libcsv has taken the prefix csv_.) */
#ifndef CUGRADE_SHEET_H
#define CUGRADE_SHEET_H

#include "base/list.h"

struct sheet_row {
    struct list cells; /* without control characters, or the spaces around them */
    int line;          /* where it starts */
};

struct sheet {
    char *path;
    char *text;             /* the whole file, in UTF-8 */
    struct sheet_row *rows; /* the header too, but no row whose cells are all empty */
    size_t count;

    /* How it was saved, for whoever writes it back. */
    char delimiter; /* comma, semicolon or tab */
    bool bom, crlf;
};

#define SCOPED_SHEET SCOPED(sheet_free)

/* Refuses, with the cause, a workbook, what is text neither in UTF-8 nor in `encoding`, and what
 * leaves a quote open. Free it in any case. */
int sheet_read(const char *path, const char *encoding, struct sheet *sheet, struct error *err);
void sheet_free(struct sheet *sheet);

/* "" if the column is -1 or the row is too short. */
const char *sheet_cell(const struct sheet_row *row, int column);

/* Evaluates to -1 with "PATH:LINE: ..." in *err. */
#define sheet_error(sheet, row, err, format, ...)                                                  \
    error_set(err, "%s:%d: " format, (sheet)->path, (row)->line, ##__VA_ARGS__)

#endif
