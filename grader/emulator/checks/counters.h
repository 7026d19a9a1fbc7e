/* Counts what makes kernels slow, by instruction. It weighs nothing: that is for grader/profile/,
 * whose counts.h says what each count means and how the files of counters_file.c look. */
#ifndef CUGRADE_EMULATOR_COUNTERS_H
#define CUGRADE_EMULATOR_COUNTERS_H

#include "emulator/events.h"

#define SITE_COUNTS(X)                                                                             \
    X(instructions)                                                                                \
    X(busy_lanes)                                                                                  \
    X(splits)                                                                                      \
    X(idled_lanes)                                                                                 \
    X(sectors_used)                                                                                \
    X(sectors_fetched)                                                                             \
    X(sectors_reread)                                                                              \
    X(sectors_rewritten)                                                                           \
    X(bank_turns) X(bank_conflicts) X(local_words) X(atomic_turns) X(atomic_waits) X(atomic_queue)

#define SITE_COUNT_MEMBER(name) uint64_t name;

struct site {
    const struct instruction *op;
    const struct kernel *kernel;
    uint32_t ending;     /* the site that ends its basic block, and counts the runs of that */
    bool is_instruction; /* the first of the operations that one PTX instruction became */
    bool is_call;
    uint64_t runs, run_lanes;
    struct site_counts {
        SITE_COUNTS(SITE_COUNT_MEMBER)
    } counts;
};

/* Launches in a row that are alike. */
struct launch_series {
    uint64_t launches, blocks, threads, shared_bytes, instructions;
};

struct counted_kernel {
    const struct kernel *kernel;
    const char *name;
    LIST(struct launch_series) series;
};

struct transfers {
    uint64_t copies, bytes;
};

struct counters {
    struct pool pool;
    LIST(struct site) sites; /* by op->site */
    LIST(struct counted_kernel) kernels;
    struct transfers up, down; /* to the device, and back */
    uint64_t allocated_bytes;
};

extern const struct listener counters_listener;

/* Leaves all that has been counted so far in the folder that $CUGRADE_COUNTS names, if any. */
void counters_write(const struct counters *counters);

#endif
