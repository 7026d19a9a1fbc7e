/* Copies a CSV file's text byte for byte, but for chosen cells. Writing a parsed sheet back would
 * change its quoting, its spaces and the line ends inside comments, which Moodle takes for edits.
 */
#ifndef CUGRADE_SPLICE_H
#define CUGRADE_SPLICE_H

#include "base/buffer.h"
#include "base/sheet.h"

struct splice {
    const struct sheet *sheet;
    struct buffer *copy;
    const char *copied; /* up to here */
    const char *cursor; /* at the start of `line` */
    int line;
    int added_cells; /* to that line's row, which was short */
};

/* The copy starts at the header, as platforms demand. */
void splice_begin(struct splice *splice, const struct sheet *sheet, const struct sheet_row *header,
                  struct buffer *copy);

/* From the top down, and within a row from the left. */
void splice_cell(struct splice *splice, const struct sheet_row *row, int column, const char *text);

void splice_finish(struct splice *splice);

#endif
