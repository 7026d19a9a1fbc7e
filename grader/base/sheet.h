/* A CSV file as a spreadsheet or a platform saves it. (libcsv has taken the prefix csv_.) */
#ifndef CUGRADE_SHEET_H
#define CUGRADE_SHEET_H

#include "base/list.h"

struct sheet_row {
    struct list cells; /* without the spaces around them */
    int line;          /* where it starts */
};

struct sheet {
    char *path;
    struct sheet_row *rows; /* the header too, but no row whose cells are all empty */
    size_t count;

    /* How it was saved, for whoever writes it back. */
    char delimiter; /* comma, semicolon or tab */
    bool bom, crlf;
};

#define SCOPED_SHEET SCOPED(sheet_free)

/* Refuses, with the cause, what is not UTF-8 text or leaves a quote open. Free it in any case. */
int sheet_read(const char *path, struct sheet *sheet, struct error *err);
void sheet_free(struct sheet *sheet);

/* The column that has the first of the headings, as in "student id|id", that the row holds; or -1.
 * Letter case, spaces and punctuation make no difference. */
int sheet_column(const struct sheet_row *header, const char *headings);

/* "" if the column is -1 or the row is too short. */
const char *sheet_cell(const struct sheet_row *row, int column);

/* Evaluates to -1 with "PATH:LINE: ..." in *err. */
#define sheet_error(sheet, row, err, format, ...)                                                  \
    error_set(err, "%s:%d: " format, (sheet)->path, (row)->line, ##__VA_ARGS__)

#endif
