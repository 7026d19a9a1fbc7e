/* Finds the pairs of solutions that are much alike. It is pure: no SQL, files or clock.
 * docs/copies.md gives the rules.
 *
 *     lexer.h, code.h   from text to statements
 *     padding.h         less those that do nothing
 *     phrases.h         their fingerprints
 *     corpus.h          which statements are a work's own, and how many of them another has
 *     passages.h        where those lie */
#ifndef CUGRADE_SIMILARITY_H
#define CUGRADE_SIMILARITY_H

#include "base/arena.h"
#include "similarity/code.h"

/* A known solution, from outside the class, has no author. */
enum { NO_AUTHOR = -1 };

struct work {
    struct code code;
    int author; /* from 0; the works of one author follow each other, and are not compared */
};

/* Lines of one work that match some of the other's. */
struct matched_lines {
    int passage; /* the same for the lines that belong side by side */
    const char *path;
    int first, last;
};

struct pair_side {
    size_t work;
    int share; /* the percentage of its own code that is matched */
    struct matched_lines *lines;
    size_t count;
};

struct similar_pair {
    struct pair_side sides[2]; /* the earlier work first */
    int tokens;                /* that match */
    size_t group;              /* the first of the works that a chain of pairs links with these */
};

struct similar_pairs {
    struct similar_pair *items;
    size_t count;
};

/* Every work that is like another is in some pair, but only with those that it is most like.
 * `given` is code that anybody may use. The pairs point into the works. */
struct similar_pairs similarity_find(struct arena *arena, const struct work *works, size_t count,
                                     const struct code *given);

#endif
