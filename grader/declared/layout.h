/* One case of a declared problem, worked out: its keys, and each buffer's type, size and place. */
#ifndef CUGRADE_LAYOUT_H
#define CUGRADE_LAYOUT_H

#include "declared/declared.h"
#include "declared/distribution.h"

/* What a case's section says. */
struct declared_shape {
    struct declared *declared;
    int type;
    bool oracle; /* without it, CHECK alone judges the case */
    union declared_value keys[PROBLEM_MAX_ARGS];
    const char *distributions[PROBLEM_MAX_BUFFERS]; /* NULL or "" for the declaration's */
};

/* An answer starts with the seed of its inputs, for CHECK. Its parts lie at multiples of this. */
enum { ANSWER_ALIGNMENT = 64 };

struct laid_buffer {
    const struct parameter *parameter;
    const struct element *type;
    size_t lanes; /* how many it has in all */
    size_t sizes[DECLARED_MAX_SIZES];

    struct distribution distribution; /* of an input */
    const char *file;                 /* its lanes, if it comes from one */

    const struct element *answer_type; /* of an output: reals are answered in doubles */
    size_t answer_offset;
};

struct layout {
    const struct declaration *declaration;
    const struct oracle *oracle;
    size_t type;
    bool has_answer;
    union declared_value
        keys[PROBLEM_MAX_ARGS]; /* with the computed ones, rounded to their types */
    struct laid_buffer inputs[PROBLEM_MAX_BUFFERS], outputs[PROBLEM_MAX_BUFFERS];
    size_t answer_bytes;
    double scale, flops, bytes;
};

/* Fails if the shape makes no sense. Once it has succeeded for a shape, it always does. */
int layout_make(struct layout *layout, const struct declared_shape *shape, struct error *err);

/* A call of the oracle's hooks, with the keys filled in. */
struct declared_call layout_call(const struct layout *layout);

#endif
