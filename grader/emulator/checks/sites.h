/* What can be told about an instruction from the code around it, and what checks have noted. */
#ifndef CUGRADE_EMULATOR_SITES_H
#define CUGRADE_EMULATOR_SITES_H

#include "emulator/checks/checks.h"

struct site {
    const struct instruction *op;
    const struct basic_block *block;
    const struct function *function;
    const struct kernel *kernel;
    const struct shared_array *array; /* that its address is sure to be computed from */

    /* Meant to meet other threads' accesses: an atomic, or the setting or testing of a flag. */
    bool is_strong;
    bool is_volatile;
    bool is_tested;       /* what it reads is compared, as a flag would be */
    bool is_unused;       /* nothing looks at what it reads */
    bool is_update;       /* the load or the store of something like a[i] += x */
    bool is_extreme;      /* it stores a minimum or a maximum */
    bool is_uniform;      /* it stores what only literals and the kernel's parameters decide */
    bool releases;        /* it has a fence built in */
    bool is_block_scoped; /* its fence orders nothing for other blocks */
    bool is_system_scoped;

    uint8_t origin, flow;                       /* unset*.c */
    uint32_t race;                              /* race_report.c */
    const struct instruction *jumped, *weighed; /* barriers.c */
};

/* By op->site. It moves when a function is decoded. */
extern struct site *sites;

static inline struct place site_place(const struct site *site)
{
    return place_of(site->kernel, site->op);
}

/* "the shared array tile", or "shared memory". */
struct phrase site_shared_phrase(const struct site *site);

/* Whether the first word of the instruction's mnemonic is among the names. */
bool instruction_is(const struct instruction *op, const char *names);

/* NOLINTBEGIN(bugprone-macro-parentheses): this declares its argument */
#define EACH_INSTRUCTION(op, function)                                                             \
    for (const struct instruction *op = (function)->blocks.items->first;                           \
         (op) <= (function)->blocks.items[(function)->blocks.count - 1].last; (op)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* While a function is being decoded. */
static inline size_t register_number(operand row)
{
    return row >> OPERAND_TAG_BITS;
}

#endif
