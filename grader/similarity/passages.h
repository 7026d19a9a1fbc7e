/* Inside similarity/: which lines of a pair match, and which belong side by side. */
#ifndef CUGRADE_SIMILARITY_PASSAGES_H
#define CUGRADE_SIMILARITY_PASSAGES_H

#include "similarity/corpus.h"

/* Fills in both sides, whose works are set: `part` is what a search of `whole` found. */
void passages_mark(struct corpus *corpus, struct arena *arena, struct pair_side *part,
                   struct pair_side *whole);

#endif
