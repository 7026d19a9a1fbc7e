/* A `struct problem` that follows from a declaration and its compiled oracle.c. */
#ifndef CUGRADE_DECLARED_H
#define CUGRADE_DECLARED_H

#include "declared/data_file.h"
#include "declared/oracle_sources.h"

/* What oracle.c has for one type. A hook that it lacks is NULL. */
struct oracle {
    const struct declared_hook *solve, *prepare_for, *prepare, *check, *baseline;
    declared_counted_function *counted;
};

struct declared {
    struct declaration declaration;
    struct problem problem;
    struct field fields[PROBLEM_MAX_ARGS + PROBLEM_MAX_BUFFERS + 3];

    struct oracle oracles[DECLARED_MAX_TYPES];
    declared_figures_function *figures;
    const char *(*data_path)(const char *name);
    struct data_files data;
    struct error complaint; /* what `plan` last returned */
};

/* Makes declared->problem, once the declaration is read and `library` is open. */
int declared_link(struct declared *declared, void *library, struct error *err);
void declared_free(struct declared *declared);

/* Readies a zeroed shape for the problem's functions, before its fields are filled. */
void declared_start_shape(struct declared *declared, void *shape);

/* Whether a planned shape's inputs depend on the seed. */
bool declared_is_fresh(const void *shape);

#endif
