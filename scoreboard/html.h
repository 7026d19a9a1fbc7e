/* The ways in which a value gets into a page. Whatever it holds, it stays text.
 *
 *     text      as it is
 *     name      a person's or a team's, kept apart from the direction of the text around it; not
 *               for an attribute or a <title>
 *     shell     as one word of a command, in quotes if it needs them
 *     words     a word of the database, such as build_failed, with spaces
 *     url       as one part of a link's path
 *     bytes     output or a log, less whatever is not UTF-8
 *     lines     the same with each line in a <span>, for the style sheet to number
 *     code      a source as a <pre>, highlighted (highlight.h)
 *     passage   the same for the lines from the row's `first_line` to its `last_line`
 *     excerpt   a figure with the lines of this source that a finding is about, if any (excerpt.h);
 *               the row also has the columns `path`, `signs` and `detail`
 *     moment    on the clocks of the row's column `zone`
 *     rank      a rank or a dash, padded to a fixed width so that another can overwrite it
 *     number    in its shortest form; a dash for NULL, here and below
 *     whole     rounded to a whole number
 *     micro     milliseconds as a bare number of microseconds, for a style
 *     points    with two decimals
 *     signed    the same with its sign
 *     time      milliseconds, to three figures or the microsecond
 *     figure    a time, or cycles if the row's column `measure` is not NULL
 *     exact     the same to four figures, for what decides a rank */
#ifndef CUGRADE_HTML_H
#define CUGRADE_HTML_H

#include "store/store.h"

typedef void (*html_format)(struct buffer *page, struct query *row, const char *column);

/* NULL if there is none of that name. */
html_format html_format_named(const char *name);

/* The format `text`. */
void html_escape(struct buffer *page, const char *text);

/* The format `rank`, where 0 is none. */
void html_add_rank(struct buffer *page, int64_t rank);

#endif
