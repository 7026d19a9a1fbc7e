/* Inside similarity/: the fingerprints, and their index.
 *
 * A phrase is three statements. Its fingerprint has each name by the order of first use within the
 * phrase, so it survives renaming, and yet `a = b + a` is not `a = b + c`.
 *
 * The index holds each work's phrases of neighbouring statements. What is looked up in it may skip
 * up to two statements at either step, so that padding between the lines hides nothing. */
#ifndef CUGRADE_SIMILARITY_PHRASES_H
#define CUGRADE_SIMILARITY_PHRASES_H

#include "similarity/code.h"

enum { PHRASE_LENGTH = 3 };

/* A work has one entry for a phrase, however often it repeats it. */
struct phrase_entry {
    uint64_t hash;
    uint32_t work, statement; /* the first of the three */
};

/* Start with {0}, add the works, and then sort. */
struct phrase_index {
    struct phrase_entry *entries; /* by hash, and then by work */
    size_t count;
    uint32_t *buckets;     /* where the entries start that have some first bits of the hash */
    unsigned char *filter; /* a bit for more of them; it fits a cache, and most look-ups fail */
    struct name_use *names;
    uint64_t turn;
};

void phrases_add(struct phrase_index *index, const struct code *code, uint32_t work);
void phrases_sort(struct phrase_index *index);

/* The first entry that is not before that hash and work, or the end of the entries. */
const struct phrase_entry *phrases_seek(const struct phrase_index *index, uint64_t hash,
                                        uint32_t work);

/* Goes through a work's phrases, those that skip included, less most that the index lacks. Start
 * with {index, code}. */
struct phrase_walk {
    struct phrase_index *index;
    const struct code *code;
    size_t step;
    uint32_t statements[PHRASE_LENGTH];
    uint64_t hash;
};

bool phrases_next(struct phrase_walk *walk);

void phrases_free(struct phrase_index *index);

#endif
