/* Inside similarity/: all the works, with the weight of each statement.
 *
 * A statement weighs its tokens, or nothing if it is left out: as given code, as what much of the
 * class has, or as a mere repetition. A work's own code is the sum. */
#ifndef CUGRADE_SIMILARITY_CORPUS_H
#define CUGRADE_SIMILARITY_CORPUS_H

#include "similarity/phrases.h"
#include "similarity/similarity.h"

struct corpus_work {
    unsigned char *weights; /* of each statement */
    int own;
    uint32_t *matched_in; /* for each statement, the last search that found it */
    int found;            /* the weight that the last search found */
};

struct corpus {
    const struct work *works;
    struct corpus_work *measures; /* one for each of those */
    size_t count, author_count;
    struct phrase_index index;
    uint32_t *searched_in; /* for a phrase's first entry, the last search that met it */
    uint32_t search;
};

/* Leaves the given code out. */
void corpus_open(struct corpus *corpus, struct arena *arena, const struct work *works, size_t count,
                 const struct code *given);

/* Leaves out each phrase that `fewest` or more families have. `families` has a number below
 * author_count for each author, which relatives share; with NULL each is a family. */
void corpus_leave_out_common(struct corpus *corpus, const size_t *families, size_t fewest);

/* Sets every work's `found` to how much of its own code is also in this one. */
void corpus_search(struct corpus *corpus, size_t work);

void corpus_close(struct corpus *corpus);

#endif
