/* Copies a CSV file byte for byte, but for chosen cells. Writing a parsed sheet back would change
 * its quoting, its spaces and the line ends inside comments, which Moodle takes for edits. */
#ifndef CUGRADE_SPLICE_H
#define CUGRADE_SPLICE_H

#include "base/buffer.h"
#include "base/sheet.h"

struct splice {
    const struct sheet *sheet;
    struct buffer original;
    struct buffer *copy;
    const char *copied; /* up to here */
    const char *cursor; /* at the start of `line` */
    int line;
};

#define SCOPED_SPLICE SCOPED(splice_free)

/* The copy starts at the header, as platforms demand. */
int splice_begin(struct splice *splice, const struct sheet *sheet, const struct sheet_row *header,
                 struct buffer *copy, struct error *err);

/* At most once for a row, from the top down. */
void splice_cell(struct splice *splice, const struct sheet_row *row, int column, const char *text);

void splice_finish(struct splice *splice);
void splice_free(struct splice *splice);

#endif
