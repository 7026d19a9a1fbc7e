/* How an input is made: `uniform -1 1`, `normal 0 1`, `constant 7`, `bits` or `file PATH`. */
#ifndef CUGRADE_DISTRIBUTION_H
#define CUGRADE_DISTRIBUTION_H

#include "declared/declaration.h"

enum distribution_kind {
    DISTRIBUTION_UNIFORM,
    DISTRIBUTION_NORMAL,
    DISTRIBUTION_CONSTANT,
    DISTRIBUTION_BITS,
    DISTRIBUTION_FILE,
};

struct distribution {
    enum distribution_kind kind;
    const struct element *type;
    double numbers[2];
    int order;        /* 1 for ascending, -1 for descending */
    const char *path; /* within the text that was read */
};

/* Fails if the text is no distribution, whatever the type and the keys are. */
int distribution_check(const struct declaration *declaration, const char *text, struct error *err);

/* Reads it for one case. "" is the type's own. */
int distribution_read(struct distribution *distribution, const struct declaration *declaration,
                      const union declared_value *keys, const struct element *type,
                      const char *text, struct error *err);

bool distribution_is_random(const struct distribution *distribution);

/* Writes `count` lanes of any distribution but a file, the same on any number of cores. */
void distribution_fill(const struct distribution *distribution, uint64_t seed, void *buffer,
                       size_t count);

#endif
