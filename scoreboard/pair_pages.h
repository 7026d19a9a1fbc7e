/* staff/pairs/: the list of similar sources, and a page for each pair. */
#ifndef CUGRADE_PAIR_PAGES_H
#define CUGRADE_PAIR_PAGES_H

#include "store/results.h"

/* Call it after the snapshot is taken. A pair's page ends with a fingerprint of what it was made
 * from, and is spared while that holds, unless `everything`. */
int pair_pages_write(struct results *results, bool everything, struct error *err);

#endif
