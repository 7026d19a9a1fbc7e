/* Padding: statements that were put between a copy's lines to break it up. It must not change what
 * the program does, so it mostly works on variables of its own, which nothing else reads.
 *
 * Telling it takes no parser, and is only a guess. A wrong guess does little harm, since it drops
 * the statement from the original and from the copy alike. */
#ifndef CUGRADE_SIMILARITY_PADDING_H
#define CUGRADE_SIMILARITY_PADDING_H

#include "similarity/code.h"

/* For a whole solution, once all its files are added. */
void padding_drop(struct code *code);

#endif
