/* The ways in which a value gets into a page. Whatever it holds, it stays text.
 *
 *     text      as it is
 *     words     a word of the database, such as build_failed, with spaces
 *     url       as one part of a link's path
 *     bytes     output or a log, less whatever is not UTF-8
 *     lines     the same with each line in a <span>, for the style sheet to number
 *     rank      a rank or a dash, padded to a fixed width so that another can overwrite it
 *     number    in its shortest form; a dash for NULL, here and below
 *     points    with two decimals
 *     signed    the same with its sign
 *     time      milliseconds, to three figures or the microsecond
 *     figure    a time, or cycles if the row's column `measure` is not NULL */
#ifndef CUGRADE_HTML_H
#define CUGRADE_HTML_H

#include "store/store.h"

typedef void (*html_format)(struct buffer *page, struct query *row, const char *column);

/* NULL if there is none of that name. */
html_format html_format_named(const char *name);

/* The format `rank`, where 0 is none. */
void html_add_rank(struct buffer *page, int64_t rank);

#endif
