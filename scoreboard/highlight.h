/* CUDA source as HTML. Keywords are <b>, CUDA's own words <var>, comments <em> and strings <samp>.
 * Each line starts with an empty <i>, for the style sheet to number. */
#ifndef CUGRADE_HIGHLIGHT_H
#define CUGRADE_HIGHLIGHT_H

#include <stdint.h>

#include "base/buffer.h"

/* The source is UTF-8. It is cut up in place, and left as it was. */
void highlight_source(struct buffer *page, char *source);

/* Only the lines from `first` to `last`, each whole in a <span>. They count from 1. */
void highlight_lines(struct buffer *page, char *source, int64_t first, int64_t last);

#endif
