/* What oracle.c is written with. It includes "declared.h", which cugrade makes from problem.ini
 * and which ends by including this file. Every parameter and key is in scope by its name.
 *
 *     ORACLE { ... }              writes the whole answer
 *     ORACLE_FOR(i, n) { ... }    writes the part of item i of n; items run on all cores
 *     PREPARE { ... }             changes the inputs once they are drawn; it has `seed`
 *     PREPARE_FOR(i, n) { ... }   the same by items, before PREPARE
 *     CHECK { return ...; }       judges the student's outputs; it has `seed`, `tolerance`, `why`
 *     BASELINE_FOR(i, n) { ... }  does an item as a plain CPU program would, to be timed
 */
#ifndef CUGRADE_KIT_DECLARED_H
#define CUGRADE_KIT_DECLARED_H

#include "kit/problem.h"

enum { DECLARED_MAX_TYPES = 16, DECLARED_MAX_SIZES = 6 };
enum { DECLARED_MAX_PARAMETERS = 2 * PROBLEM_MAX_BUFFERS + PROBLEM_MAX_ARGS };

union declared_value {
    int64_t whole;
    double real;
    int word;
};

struct declared_call {
    union declared_value keys[PROBLEM_MAX_ARGS];
    void *inputs[PROBLEM_MAX_BUFFERS], *outputs[PROBLEM_MAX_BUFFERS];
    uint64_t seed;
    double tolerance;
    char *why;
};

/* The values of problem.ini's expressions for one case. */
struct declared_figures {
    double sizes[DECLARED_MAX_PARAMETERS][DECLARED_MAX_SIZES];
    double scale, flops, bytes;
};

/* One of the macros above, as oracle.c has it for one type. `items` is NULL unless it is a _FOR. */
struct declared_hook {
    bool (*run)(const struct declared_call *call, int64_t begin, int64_t end);
    int64_t (*items)(const struct declared_call *call);
};

#ifdef DECLARED_TYPE

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "kit/data.h"
#include "kit/parallel.h"
#include "kit/random.h"

#define DECLARED_JOIN(name, type) declared_##name##_##type
#define DECLARED_SYMBOL(name, type) DECLARED_JOIN(name, type)

/* SCOPE is ORACLE, PREPARE, CHECK or BASELINE, whose lists of parameters declared.h has. */
#define DECLARED_WHOLE(name, SCOPE, result, call_body)                                             \
    static result name##_body(SCOPE##_PARAMETERS);                                                 \
    static bool name##_run(const struct declared_call *call, int64_t begin, int64_t end)           \
    {                                                                                              \
        return (void)begin, (void)end, call_body;                                                  \
    }                                                                                              \
    const struct declared_hook DECLARED_SYMBOL(name, DECLARED_TYPE) = {name##_run, NULL};          \
    static result name##_body(SCOPE##_PARAMETERS)

#define DECLARED_BY_ITEMS(name, SCOPE, item, count)                                                \
    static inline void name##_body(SCOPE##_PARAMETERS, int64_t item);                              \
    static int64_t name##_count(SCOPE##_PARAMETERS)                                                \
    {                                                                                              \
        return (count);                                                                            \
    }                                                                                              \
    static int64_t name##_items(const struct declared_call *call)                                  \
    {                                                                                              \
        return name##_count(SCOPE##_ARGUMENTS);                                                    \
    }                                                                                              \
    static bool name##_run(const struct declared_call *shared, int64_t begin, int64_t end)         \
    {                                                                                              \
        /* No store can reach a copy, so the loop need not read the keys again. */                 \
        const struct declared_call copy = *shared, *call = &copy;                                  \
        for (int64_t at = begin; at < end; at++)                                                   \
            name##_body(SCOPE##_ARGUMENTS, at);                                                    \
        return true;                                                                               \
    }                                                                                              \
    const struct declared_hook DECLARED_SYMBOL(name, DECLARED_TYPE) = {name##_run, name##_items};  \
    static inline void name##_body(SCOPE##_PARAMETERS, int64_t item)

#define ORACLE DECLARED_WHOLE(oracle, ORACLE, void, (oracle_body(ORACLE_ARGUMENTS), true))
#define ORACLE_FOR(item, count) DECLARED_BY_ITEMS(oracle, ORACLE, item, count)
#define PREPARE DECLARED_WHOLE(prepare, PREPARE, void, (prepare_body(PREPARE_ARGUMENTS), true))
#define PREPARE_FOR(item, count) DECLARED_BY_ITEMS(prepare_for, PREPARE, item, count)
#define CHECK DECLARED_WHOLE(check, CHECK, bool, check_body(CHECK_ARGUMENTS))
#define BASELINE_FOR(item, count) DECLARED_BY_ITEMS(baseline, BASELINE, item, count)

#endif
#endif
