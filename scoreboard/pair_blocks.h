/* Cuts a pair's sources into what its page shows: for each passage and side, blocks of lines that
 * match, and the lines between and around them. */
#ifndef CUGRADE_PAIR_BLOCKS_H
#define CUGRADE_PAIR_BLOCKS_H

#include "store/store.h"

/* Fills the temporary table pair_blocks. False if a page has no room for all of them. */
bool pair_blocks_lay_out(struct store *store, const char *page);

#endif
